# Toyon behind a host's TLS proxy.  toyon-remote(7) says how to run it.
# It is built from source, so the machine that deploys can be of any kind.

FROM debian:12-slim AS tools
RUN apt-get -qq update && DEBIAN_FRONTEND=noninteractive apt-get -qq install \
    --no-install-recommends bubblewrap ca-certificates curl g++ gh git git-lfs \
    make nodejs npm openssh-client procps python3 python3-venv ripgrep socat

FROM tools AS build
ADD source.tar.gz /src
RUN cd /src && make -j"$(nproc)" deb && mv obj/toyon_*.deb /toyon.deb

FROM tools
COPY --from=build /toyon.deb /tmp/toyon.deb
COPY entry.sh /usr/local/bin/toyon-entry
RUN apt-get -qq update && DEBIAN_FRONTEND=noninteractive apt-get -qq install \
    --no-install-recommends /tmp/toyon.deb && rm /tmp/toyon.deb && \
    chmod 755 /usr/local/bin/toyon-entry && \
    useradd --uid 1000 --home-dir /data/home --shell /bin/bash toyon && \
    git config --system credential.https://github.com.helper \
    '!gh auth git-credential'
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/toyon-entry"]
