#!/bin/sh
# usage: toyond/ui/embed.sh FOLDER
# Prints each of its files, gzipped, as a row of the table in front/assets.c.

set -eu
cd "$1"

find . -type f | sort | while read -r file; do
	echo "ASSET(\"${file#.}\", \"$(cksum <"$file" | tr ' ' -)\","
	gzip -9n <"$file" | od -An -v -to1 | sed 's/  */\\/g; s/\\*$//; s/.*/"&"/'
	echo "),"
done
