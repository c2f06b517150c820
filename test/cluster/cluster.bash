# shellcheck shell=bash
# Hosts in network namespaces, on one machine. Source this inside test/cluster/sandbox.

CLUSTER_DIR=/run/cluster
CLUSTER_HOSTS=()
CLUSTER_PORTS=0
CLUSTER_TOOLS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# Removes every host and switch, and whatever still runs on them.
cluster_reset() {
    local host link
    [[ ${COMMPATH_SANDBOX-} ]] || {
        echo "run this inside $CLUSTER_TOOLS/sandbox" >&2
        return 1
    }
    for host in $(ip netns list | cut -d' ' -f1); do
        ip netns pids "$host" | xargs -r kill -KILL 2>/dev/null || true
    done
    ip -all netns delete
    for link in $(ip -brief link | sed -n 's/^\(\(sw\|port\)[^ @]*\).*/\1/p'); do
        ip link delete "$link" 2>/dev/null || true
    done
    # PMIx would spend seconds on a dead munge's socket.
    rm -rf "${CLUSTER_DIR:?}"/host.* /dev/shm/* /run/munge
    printf '127.0.0.1 localhost\n::1 localhost\n' >"$CLUSTER_DIR/hosts"
    CLUSTER_HOSTS=()
}

add_host() {
    local host
    for host in "$@"; do
        ip netns add "$host"
        ip -n "$host" link set lo up
        # veth reorders packets between cores, and the needless resends would swell its counters.
        ip netns exec "$host" sh -c 'cd /proc/sys/net/ipv4
            echo 0 >tcp_early_retrans; echo 0 >tcp_sack; echo 300 >tcp_reordering'
        mkdir -p "$CLUSTER_DIR/host.$host"
        CLUSTER_HOSTS+=("$host")
    done
}

# add_nic HOST INTERFACE SWITCH ADDRESS...: a host's first address is the one its name leads to.
add_nic() {
    local host=$1 interface=$2 switch=sw$3 port=port$((++CLUSTER_PORTS)) address
    shift 3
    [[ -e /sys/class/net/$switch ]] || ip link add "$switch" up type bridge
    ip link add "$port" mtu 9000 master "$switch" up type veth peer "$interface" mtu 1500 netns "$host"
    for address in "$@"; do
        if [[ $address == *:* ]]; then
            ip -n "$host" address add "$address" dev "$interface" nodad
        else
            ip -n "$host" address add "$address" dev "$interface"
        fi
    done
    ip -n "$host" link set "$interface" up
    grep -q " $host\$" "$CLUSTER_DIR/hosts" || echo "${1%/*} $host" >>"$CLUSTER_DIR/hosts"
}

# make_cluster NETWORKS HOST...: host number N gets eth0 10.1.0.N/24, eth1 10.2.0.N/24, and so on.
make_cluster() {
    local networks=$1 host network
    shift
    for host in "$@"; do
        add_host "$host"
        for ((network = 0; network < networks; network++)); do
            add_nic "$host" "eth$network" "$network" "10.$((network + 1)).0.${#CLUSTER_HOSTS[@]}/24"
        done
    done
}

# Hosts a and b in different subnets, with this namespace as the router between them.
routed_cluster() {
    add_host a b
    add_nic a eth0 0 10.1.0.1/24
    add_nic b eth0 1 10.2.0.1/24
    ip address add 10.1.0.254/24 dev sw0
    ip address add 10.2.0.254/24 dev sw1
    ip -n a route add default via 10.1.0.254
    ip -n b route add default via 10.2.0.254
    echo 1 >/proc/sys/net/ipv4/ip_forward
}

# shape HOST INTERFACE MBITS: limits what the host sends there.
shape() {
    on "$1" tc qdisc replace dev "$2" root tbf rate "$3mbit" burst $(($3 * 250 + 65536)) latency 20ms
    on "$1" sh -c 'echo 1 >/proc/sys/net/ipv4/tcp_sack'
}

# on HOST COMMAND...
on() {
    "$CLUSTER_TOOLS/enter" "$@"
}

# launch HOSTS MPIRUN_ARGUMENTS...: HOSTS is a:2,b:2 or the like. mpirun runs on the first host.
launch() {
    local hosts=$1
    shift
    on "${LAUNCH_FROM:-${CLUSTER_HOSTS[0]}}" timeout -k 2 "${LAUNCH_SECONDS:-60}" \
        mpirun --host "$hosts" --oversubscribe --bind-to none "$@" </dev/null
}

export OMPI_MCA_plm_rsh_agent=$CLUSTER_TOOLS/remote-shell
export PRTE_MCA_plm_ssh_agent=$CLUSTER_TOOLS/remote-shell
export OMPI_MCA_mpi_yield_when_idle=1
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
