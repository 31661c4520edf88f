#!/bin/sh
# usage: load-apparmor.sh PROFILE
# Puts the profile in force, if this machine's AppArmor understands it.  An
# older one has no use for it, and would fail on it at every boot.

set -eu

place=/etc/apparmor.d/toyon

command -v apparmor_parser >/dev/null || exit 0
apparmor_parser --skip-kernel-load --skip-cache "$1" >/dev/null 2>&1 || exit 0

[ -e $place ] || ln -sf "$1" $place
if aa-enabled --quiet 2>/dev/null; then
	apparmor_parser --replace --skip-read-cache $place ||
	    echo "AppArmor did not load $place; run toyonctl doctor." >&2
fi
