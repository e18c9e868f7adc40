#!/bin/busybox sh
# Process 1 of the guest. It ends when the host closes the command port, and QEMU ends with it.
/bin/busybox --install -s /bin
export PATH=/usr/bin:/bin
set -e
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
for module in /modules/*; do insmod "$module"; done

await() {
    for _ in $(seq 600); do
        "$@" 2> /dev/null && return
        sleep 0.1
    done
    echo "gave up waiting for: $*"
    exit 1
}

# The kernel hands $ipv4 and $ipv6 on from its command line. The addresses' order fixes their GID indexes.
gids=/sys/class/infiniband/rxe0/ports/1/gids
echo 0 > /proc/sys/net/ipv6/conf/eth0/accept_dad
echo 0 > /proc/sys/net/ipv6/conf/eth0/router_solicitations
ip link set lo up
ip link set eth0 mtu 4200 up
rdma link add rxe0 type rxe netdev eth0
ip address add "$ipv4/24" dev eth0
await grep -q ^0000.*:ffff: $gids/1
ip address add "$ipv6/64" dev eth0
await grep -q ^2001 $gids/2

await test -e /dev/vport0p2
exec 3<> /dev/vport0p1
set +e

# One line: the job's number, its status and its output. The lock keeps apart the lines of jobs that end together.
finish() {
    wait "$2"
    status=$?
    rm "/tmp/$1.pid"
    until mkdir /tmp/lock 2> /dev/null; do sleep 0.01; done
    printf '%s ' "$1" "$status"
    base64 -w 0 "/tmp/$1"
    echo
    rm -r /tmp/lock "/tmp/$1"
}

# A write blocks for ever if the host has gone already.
(timeout 30 echo "$(uname -r)" >&3) || poweroff -f
while read -r job verb command <&3; do
    case $verb in
    run)
        {
            setsid sh -c "$(printf %b "$command")" < /dev/null > "/tmp/$job" 2>&1 3>&- &
            echo $! > "/tmp/$job.pid"
            finish "$job" $! >&3
        } &
        ;;
    stop) [ -e "/tmp/$job.pid" ] && kill -KILL "-$(cat "/tmp/$job.pid")" ;;
    esac
done
poweroff -f
