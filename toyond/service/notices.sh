#!/bin/sh
# usage: notices.sh NODE_MODULES [LLHTTP_LICENCE]
# Prints Toyon's licence, then those of the code that is built into its front.

set -eu
export LC_ALL=C

notice() {
	printf '\n\n== %s ==\n\n' "$1"
	shift
	cat "$@"
}

cat LICENSE
printf '\nThe program toyon-front also holds code from these packages.\n'

# A package with no licence file stops the build.  esbuild only does the building.
for package in "$1"/[!@]*/package.json "$1"/@*/*/package.json; do
	folder=${package%/*}
	case ${folder#"$1"/} in
	esbuild | @esbuild/*) ;;
	*) notice "${folder#"$1"/}" "$folder"/[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]* ;;
	esac
done

[ $# -lt 2 ] || notice "llhttp, which Debian has as a part of undici" "$2"
