#!/bin/sh
# usage: enter.sh TOP LOWER COMMAND...
# In new mount and process namespaces: becomes the command, in a root made of
# the layers LOWER, as overlayfs lists them.  What it writes goes to TOP/files.

set -eu

top=$1 lower=$2
shift 2
root=$top/root

mkdir -p "$top/files" "$top/work" "$root"
mount -t overlay root "$root" \
    -o "lowerdir=$lower,upperdir=$top/files,workdir=$top/work"
mount -t proc proc "$root/proc"
mount --rbind /dev "$root/dev"
mount -t tmpfs -o mode=755 run "$root/run"
[ -z "${OFFLINE:-}" ] || ip link set lo up

# Not chroot, inside which the kernel makes no user namespace.
cd "$root"
pivot_root . mnt
umount -l /mnt
exec "$@"
