#!/bin/sh
# usage: build.sh STAGE VERSION MAINTAINER
# Makes a package of the install at STAGE/debian/toyon, and leaves it beside
# STAGE.  It needs no root.

set -eu
umask 022

stage=$1 version=$2 maintainer=$3
here=$(cd "$(dirname "$0")" && pwd)
top=$here/../../..
arch=$(dpkg --print-architecture)
doc=usr/share/doc/toyon

cd "$stage/debian/toyon"
mkdir DEBIAN
strip --remove-section=.comment --remove-section=.note \
    usr/bin/toyonctl usr/bin/toyond usr/libexec/toyon/*

# dpkg-shlibdeps wants to be in a source package.
libraries=$(cd ../.. && echo 'Source: toyon' >debian/control &&
    dpkg-shlibdeps -O debian/toyon/usr/bin/toyon?* \
	debian/toyon/usr/libexec/toyon/*)

# These files are dpkg's to remove.
rm usr/share/toyon/installed
install -m 755 "$here/../load-apparmor.sh" usr/libexec/toyon/load-apparmor

install -m 644 "$top/README.md" "$top/SECURITY.md" $doc
gzip -9n <"$top/CHANGELOG.md" >$doc/NEWS.gz
printf 'toyon (%s) unstable; urgency=medium\n\n  * %s\n\n -- %s  %s\n' \
    "$version" 'See NEWS.gz.' "$maintainer" \
    "$(date -R -r "$top/CHANGELOG.md")" | gzip -9n >$doc/changelog.gz

rm usr/share/man/man1/toyon.1
gzip -9n usr/share/man/man?/*
ln -s toyonctl.1.gz usr/share/man/man1/toyon.1.gz

sed -e "s|@VERSION@|$version|" -e "s|@ARCH@|$arch|" \
    -e "s|@MAINTAINER@|$maintainer|" -e "s|@SIZE@|$(du -sk usr | cut -f1)|" \
    -e "s/@LIBRARIES@/$(echo "${libraries#*=}" | sed 's/[/&]/\\&/g')/" \
    "$here/control" >DEBIAN/control
install -m 755 "$here/postinst" "$here/prerm" DEBIAN
find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums

cd ../../..
dpkg-deb --root-owner-group --build "${stage##*/}/debian/toyon" \
    "toyon_${version}_$arch.deb"
