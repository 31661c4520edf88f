#!/bin/sh
# usage: enter.sh SCRATCH PLACE COMMAND...
# Process 1 of a test file's namespaces: furnishes them, then runs the command.
# The folder SCRATCH appears at PLACE; if it is "", an empty one in memory does.
# No mount here reaches the machine.

set -eu

scratch=$1 place=$2
shift 2

ip link set lo up
if [ -n "$scratch" ]; then
	mount --bind "$scratch" "$place"
else
	mount -t tmpfs -o mode=755 scratch "$place"
fi

# An empty /run also puts the machine's own sockets out of a test's reach.
mount -t tmpfs -o mode=755 run /run

layer=/run/etc
mkdir -p $layer/upper/toyon $layer/work
printf '127.0.0.1 localhost %s\n::1 localhost\n' "$(uname -n)" \
    >$layer/upper/hosts
echo 'nameserver 127.0.0.1' >$layer/upper/resolv.conf
mount -t overlay etc /etc \
    -o lowerdir=/etc,upperdir=$layer/upper,workdir=$layer/work

# Hides a policy that the machine may have.
mount -t tmpfs -o mode=755 policy /etc/toyon

mkdir "$HOME"

# Not exec: this shell stays to collect the daemons that lose their parents.
"$@" || exit
