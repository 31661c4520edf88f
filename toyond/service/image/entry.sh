#!/bin/sh
# usage: toyon-entry [COMMAND...]
# The image's first process.  With a command, in a container that is running
# already: runs that as Toyon's user, once the daemon is up.

set -eu

home=/data/home
ready=/run/toyon-ready
patience=60

fail() {
	echo "toyon-entry: $1" >&2
	exit 1
}

export HOME=$home USER=toyon LOGNAME=toyon SHELL=/bin/bash LANG=C.UTF-8
export TOYON_HOME=$home/.toyon TOYON_PORT=4141
as_user='setpriv --reuid=toyon --regid=toyon --init-groups'

[ "$(id -u)" -eq 0 ] || fail "run this as root; it drops to the user toyon"

if [ $# -gt 0 ]; then
	# A command that came sooner would start a daemon of its own.
	until [ -e $ready ] && $as_user toyonctl status >/dev/null 2>&1; do
		[ $((patience -= 1)) -gt 0 ] ||
		    fail "the daemon is not running; see the container's log"
		sleep 1
	done
	cd $home
	exec $as_user "$@"
fi

[ -n "${TOYON_REMOTE:-}" ] ||
    fail "set TOYON_REMOTE to the name that the TLS proxy answers to"

rm -f $ready
[ -d $home ] || install -d -m 700 -o toyon -g toyon $home
cd $home

[ -z "${TOYON_GIT_NAME:-}" ] ||
    $as_user git config --global user.name "$TOYON_GIT_NAME"
[ -z "${TOYON_GIT_EMAIL:-}" ] ||
    $as_user git config --global user.email "$TOYON_GIT_EMAIL"

TOYON_PREFETCH=off $as_user toyonctl remote "$TOYON_REMOTE" --ports >/dev/null
$as_user toyonctl stop >/dev/null

$as_user toyond -d &
daemon=$!
trap 'kill $daemon; wait $daemon; exit $?' INT TERM

# The forwarder has no secret and no user's rights.  It takes IPv4 alone, which
# keeps out Fly's private network.  If it ends, so does the container.
{
	env -i setpriv --reuid=nobody --regid=nogroup --clear-groups \
	    --no-new-privs socat -t 10 \
	    TCP4-LISTEN:8080,reuseaddr,fork,max-children=1024,backlog=128,nodelay \
	    TCP4:127.0.0.1:$TOYON_PORT,nodelay || true
	kill $daemon
} &
touch $ready
wait $daemon
