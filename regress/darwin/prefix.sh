#!/bin/sh
# usage: regress/darwin/prefix.sh FOLDER -lLIBRARY...
# Makes what stands for Homebrew's folder when Linux builds for macOS: links to
# the libraries' headers, and for each library a list of what it exports.  No
# other header of Linux's may be found there.

set -eu

headers='event2 jansson.h jansson_config.h llhttp.h microhttpd.h plist sha1.h
    sodium sodium.h qrencode.h wslay'

prefix=$1
shift
rm -rf "$prefix"
mkdir -p "$prefix/include" "$prefix/lib"

cp "$(dirname "$0")"/*.h "$prefix/include"
for header in $headers; do
	[ ! -e "/usr/include/$header" ] ||
	    ln -s "/usr/include/$header" "$prefix/include"
done

for option; do
	name=lib${option#-l}
	exports=$(nm -D --defined-only "$(cc -print-file-name="$name.so")")
	cat >"$prefix/lib/$name.tbd" <<-EOF
		--- !tapi-tbd
		tbd-version: 4
		targets: [ arm64-macos ]
		install-name: $name.dylib
		exports:
		  - targets: [ arm64-macos ]
		    symbols: [ $(echo "$exports" |
		sed -n 's/^[0-9a-f]* [BDRT] \([^@]*\).*/_\1/p' | paste -sd, -) ]
		...
	EOF
done
