#!/bin/sh
# usage: install.sh DESTDIR PREFIX MANDIR OBJ PROGRAM...
# What make install does.  It lists each file in share/toyon/installed, which is
# what toyonctl uninstall goes by.

set -eu
umask 022

destdir=$1 prefix=$2 mandir=$3 obj=$4
shift 4
here=toyond/service
share=$prefix/share
list=$destdir$share/toyon/installed

# The name of a file that is about to be written.  A program may be running.
place() {
	mkdir -p "$destdir${1%/*}"
	rm -f "$destdir$1"
	printf '%s\n' "$1" >>"$list"
}

copy() {
	place "$3"
	install -m "$1" "$2" "$destdir$3"
}

second_name() {
	place "$2"
	ln -s "$1" "$destdir$2"
}

fill_in() {
	place "$2"
	sed "s|@PREFIX@|$(printf %s "$prefix" | sed 's/[|&\\]/\\&/g')|" "$1" \
	    >"$destdir$2"
}

mkdir -p "${list%/*}"
: >"$list"

for program; do
	copy 755 "$program" "$prefix/${program#"$obj"/}"
done
second_name toyonctl "$prefix/bin/toyon"

for page in man/*.[1-8]; do
	copy 644 "$page" "$mandir/man${page##*.}/${page#man/}"
done
second_name toyonctl.1 "$mandir/man1/toyon.1"

copy 644 "$obj/share/doc/toyon/copyright" "$share/doc/toyon/copyright"

image=share/toyon/image
copy 644 "$obj/$image/Dockerfile" "$prefix/$image/Dockerfile"
copy 755 "$obj/$image/entry.sh" "$prefix/$image/entry.sh"
copy 644 "$obj/$image/source.tar.gz" "$prefix/$image/source.tar.gz"

from=toyonctl/completions
copy 644 $from/toyonctl.bash "$share/bash-completion/completions/toyonctl"
second_name toyonctl "$share/bash-completion/completions/toyon"
copy 644 $from/toyonctl.fish "$share/fish/vendor_completions.d/toyonctl.fish"
second_name toyonctl.fish "$share/fish/vendor_completions.d/toyon.fish"
case $prefix in
/usr) copy 644 $from/toyonctl.zsh "$share/zsh/vendor-completions/_toyonctl" ;;
*) copy 644 $from/toyonctl.zsh "$share/zsh/site-functions/_toyonctl" ;;
esac

[ "$(uname -s)" = Linux ] || exit 0

fill_in $here/toyond.service.in "$prefix/lib/systemd/user/toyond.service"
fill_in $here/toyond@.service.in "$prefix/lib/systemd/system/toyond@.service"
fill_in $here/apparmor.in "$share/toyon/apparmor"

if [ -z "$destdir" ] && [ "$(id -u)" -eq 0 ]; then
	$here/load-apparmor.sh "$share/toyon/apparmor"
	if [ "$(readlink /etc/apparmor.d/toyon)" = "$share/toyon/apparmor" ]; then
		echo /etc/apparmor.d/toyon >>"$list"
	fi
fi
