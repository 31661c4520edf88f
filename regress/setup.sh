#!/bin/sh
# usage: regress/setup.sh [test] [work] [lint] [bench] [fuzz] [deb] [roots]
# Installs whichever packages are missing: those that Toyon needs to be built
# and run, and those of each list named.  The names are Debian's; on macOS,
# where only the first kind is of use, they are Homebrew's.

set -eu

build='gcc libc6-dev make pkg-config libbsd-dev libevent-dev libjansson-dev
    libmicrohttpd-dev libnftables-dev libseccomp-dev libsodium-dev node-llhttp
    libmd-dev libqrencode-dev libwslay-dev zlib1g-dev bubblewrap ca-certificates
    git'

homebrew='pkgconf jansson libevent libmd libmicrohttpd libplist libsodium llhttp
    qrencode wslay'

test='libcmocka-dev libplist-dev
    binutils curl gdb gh git-lfs iproute2 mount openssh-client openssl
    procps strace util-linux caddy zbar-tools'

# What the tests of completions and of units need.
test="$test fish systemd zsh"

# For the fuzzers and the sanitizers.
test="$test clang libclang-rt-dev"

# To name the functions that a long run of the fuzzers reached.
fuzz='llvm'

deb='binutils dpkg-dev'

roots='debian-archive-keyring debootstrap lintian'

# What the tests run inside the walls.
work='chromium golang-go python3 python3-venv
    postgresql python3-django python3-psycopg2'

lint='libcmocka-dev libplist-dev
    binutils clang-format clang-tidy mandoc shellcheck'

# Two of the peers and their load, and what sandbox-runtime, another, needs.
bench='caddy nginx-light wrk socat'

here=$(dirname "$0")
wanted=$build

# Adds a package unless its program is there, perhaps from a version manager.
want_program() {
	command -v "$1" >/dev/null || wanted="$wanted $2"
}

installed() {
	[ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

as_root() {
	if [ "$(id -u)" -eq 0 ]; then
		"$@"
	elif command -v sudo >/dev/null; then
		sudo "$@"
	else
		echo "There is no sudo. Run $0 as root, then try again." >&2
		exit 1
	fi
}

install_homebrew_packages() {
	if ! command -v brew >/dev/null; then
		echo "Install Homebrew (https://brew.sh), then try again." >&2
		exit 1
	fi

	command -v npm >/dev/null || homebrew="$homebrew node"
	command -v rg >/dev/null || homebrew="$homebrew ripgrep"
	set --
	for package in $homebrew; do
		[ -e "$(brew --prefix)/opt/$package" ] || set -- "$@" "$package"
	done
	[ $# -gt 0 ] || return 0

	echo "Installing missing Homebrew packages: $*"
	brew install "$@"
}

install_system_packages() {
	if [ "$(uname -s)" = Darwin ]; then
		install_homebrew_packages
		return
	fi
	if ! command -v apt-get >/dev/null; then
		echo "There is no apt-get. Install the likes of these: $wanted"
		return
	fi

	set --
	for package in $wanted; do
		installed "$package" || set -- "$@" "$package"
	done
	[ $# -gt 0 ] || return 0

	echo "Installing missing system packages: $*"
	as_root apt-get -qq update
	as_root env DEBIAN_FRONTEND=noninteractive \
	    apt-get -qq install --no-install-recommends "$@" >/dev/null
}

install_node_packages() {
	copy=$1/node_modules/.installed-lock
	cmp -s "$1/package-lock.json" "$copy" && return

	echo "Installing npm packages in $1/node_modules"
	(cd "$1" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error)
	cp "$1/package-lock.json" "$copy"
}

# For programs that Debian lacks.  What needs one that is missing is skipped.
# usage: install_conda_packages FOLDER PROGRAM...
install_conda_packages() {
	prefix=$(cd "$here/.." && pwd)/obj/$1
	shift
	[ ! -x "$prefix/bin/${1%=*}" ] && command -v micromamba >/dev/null || return 0

	echo "Installing from conda-forge in $prefix: $*"
	micromamba create -q -y -p "$prefix" --override-channels -c conda-forge \
	    "$@" || echo "That failed, so what needs them will be skipped."
}

want_program node nodejs
want_program npm npm
want_program rg ripgrep
for list; do
	case $list in
	test) wanted="$wanted $test" ;;
	work)
		wanted="$wanted $work"
		[ -x /usr/bin/cargo ] || wanted="$wanted cargo-web"
		;;
	fuzz) wanted="$wanted $fuzz" ;;
	deb) wanted="$wanted $deb" ;;
	roots) wanted="$wanted $roots" ;;
	lint) wanted="$wanted $lint" ;;
	bench) wanted="$wanted $bench" ;;
	*)
		echo "usage: $0 [test] [work] [lint] [bench] [fuzz] [deb] [roots]" >&2
		exit 2
		;;
	esac
done

install_system_packages
for list; do
	case $list in
	work)
		install_node_packages "$here/work"
		install_node_packages "$here/preview"
		install_conda_packages conda uv mise
		;;
	lint)
		install_node_packages "$here"
		install_conda_packages conda-zig zig=0.15
		;;
	deb | fuzz | roots) ;;
	bench) install_node_packages "$here/bench" ;;
	*) install_node_packages "$here" ;;
	esac
done
