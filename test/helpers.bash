# shellcheck shell=bash
# What the bats files share. contrib/check runs them inside test/cluster/sandbox.
# shellcheck disable=SC2034,SC2154 # the tests use these variables; bats sets output and stderr

bats_require_minimum_version 1.5.0
# shellcheck source=test/cluster/cluster.bash
. "$BATS_TEST_DIRNAME/cluster/cluster.bash"
eval "$("$COMMPATH_PREFIX/bin/commpath" env)"

TRAFFIC=$COMMPATH_BUILD/test/traffic
SAMPLES=$BATS_TEST_DIRNAME/samples
MIB=1048576
OMPI_MAJOR=$(ompi_info --version | sed -n 's/^Open MPI v\([0-9]*\).*/\1/p')
SHARED_MEMORY=$( ((OMPI_MAJOR < 5)) && echo vader || echo sm)

UCX=(--mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any)
OFI=(--mca pml cm --mca mtl ofi --mca mtl_ofi_provider_include 'tcp;ofi_rxm')

setup() {
    cluster_reset
    cd "$BATS_TEST_TMPDIR" || return
    export HOME=$BATS_TEST_TMPDIR
}

# A daemon that outlives a failed test would keep bats waiting.
teardown() {
    cluster_reset
}

# The ids of report.json's errors and warnings.
faults() {
    commpath check --json report.json | jq -r 'map(select(.severity != "note").id) | unique | join(" ")'
}

# job HOSTS MPIRUN_ARGUMENTS...: a job that must pass, with no error or warning but those in FAULTS.
# It prints its report and saves report.json.
job() {
    local hosts=$1
    shift
    run -0 --separate-stderr launch "$hosts" --mca ompi_display_comm "${DISPLAY_AT:-mpi_finalize}" \
        --mca hook_commpath_json report.json "$@"
    equal "$(faults)" "${FAULTS-}"
}

# finding ID FIELD: that jq expression on each of report.json's findings of that id.
finding() {
    commpath check --json report.json | jq -cr ".[] | select(.id == \"$1\") | $2"
}

# cured HOSTS MPIRUN_ARGUMENTS...: with the fix for report.json, the job passes and is healthy.
cured() {
    local hosts=$1
    shift
    eval "FIX=($(commpath fix report.json))"
    echo "fix: ${FIX[*]}"
    ((${#FIX[@]} > 0))
    FAULTS='' DISPLAY_AT=mpi_finalize job "$hosts" "${FIX[@]}" "$@"
}

# start_job HOSTS MPIRUN_ARGUMENTS...: in the background, writing to job.log and report.json.
start_job() {
    local hosts=$1
    shift
    rm -f report.json
    launch "$hosts" --mca hook_commpath_json report.json "$@" >job.log 2>&1 3>&- &
    JOB=$!
}

# eventually COMMAND...: within half a minute.
eventually() {
    local try
    for ((try = 0; try < 300; try++)); do
        ! "$@" || return 0
        sleep 0.1
    done
    echo "never came true: $*"
    cat job.log
    return 1
}

stop_job() {
    local host
    for host in "${CLUSTER_HOSTS[@]}"; do
        ip netns pids "$host" | xargs -r kill -KILL 2>/dev/null || true
    done
    wait "$JOB" || true
}

# bridge HOST INTERFACE ADDRESS: with no ports, as a container engine leaves one.
bridge() {
    ip -n "$1" link add "$2" up type bridge
    ip -n "$1" address add "$3" dev "$2"
}

# paths CONDITION EXPRESSION: a jq expression on the array of report.json's paths that match.
paths() {
    commpath paths --json report.json | jq -cr "map(select($1)) | $2"
}

# pair FROM TO FIELDS: those fields of each path between two ranks, as "a,b c,d".
pair() {
    paths ".from_rank == $1 and .to_rank == $2" "map([$3] | map(tostring) | join(\",\")) | sort | join(\" \")"
}

bytes() {
    paths "$1" 'map(.bytes) | add // 0'
}

equal() {
    [[ $1 == "$2" ]] || {
        printf 'got:      %s\nexpected: %s\n' "$1" "$2"
        return 1
    }
}

# near VALUE EXPECTED PERCENT [SLACK]
near() {
    local gap=$(($1 > $2 ? $1 - $2 : $2 - $1))
    ((gap <= $2 * $3 / 100 + ${4:-0})) || {
        echo "$1 is not within $3% of $2"
        return 1
    }
}

# says TEXT PATTERN: the extended regular expression matches, wherever lines were wrapped.
says() {
    printf %s "$1" | tr -s ' \n' ' ' | grep -qE -- "$2" || {
        printf 'no match for: %s\nin:\n%s\n' "$2" "$1"
        return 1
    }
}

# lines_with TEXT PATTERN: how many lines match.
lines_with() {
    grep -cE -- "$2" <<<"$1" || true
}

sent_by_kernel() {
    on "$1" cat "/sys/class/net/$2/statistics/tx_bytes"
}

# Every interface of every host sent what the report says, within 2% and some control traffic.
agrees_with_kernel() {
    local host interface
    for host in "${CLUSTER_HOSTS[@]}"; do
        for interface in $(on "$host" ls /sys/class/net | grep -vx lo); do
            echo "$host $interface"
            near "$(bytes ".from_host == \"$host\" and .egress == \"$interface\"")" \
                "$(sent_by_kernel "$host" "$interface")" 2 "${SLACK:-65536}"
        done
    done
}

# firewall HOST NFT_RULE...: filters what arrives at the host.
firewall() {
    local host=$1
    shift
    on "$host" nft "add table inet wall; add chain inet wall in { type filter hook input priority 0; }"
    on "$host" nft add rule inet wall in "$@"
}

# boot HOST LINE: runs the shell line before everything that is started on the host.
boot() {
    echo "$2" >>"$CLUSTER_DIR/host.$1/boot"
}

# list_interfaces HOST INTERFACE...: fixes the order of /sys/class/net, which UCX before 1.16 goes by
# and which otherwise differs from one namespace to the next.
list_interfaces() {
    boot "$1" "mount -t tmpfs none /sys/class/net
        for name in lo ${*:2}; do ln -s ../../devices/virtual/net/\$name /sys/class/net; done"
}

# fake_infiniband HOST LID [STATE [RATE]]: the host's sysfs shows a two-port adapter laid out as in
# the kernel's Documentation/ABI/stable/sysfs-class-infiniband. Port 2 is down. If the host has an
# ib0, that passes for IP over InfiniBand on port 1.
fake_infiniband() {
    local tree=$CLUSTER_DIR/host.$1/sysfs guid
    guid=$(printf '0002:c903:0000:%04x' "$2")
    cp -r "$SAMPLES/sysfs" "$CLUSTER_DIR/host.$1/"
    local port=$tree/mlx4_0/ports/1
    printf '0x%x\n' "$2" >"$port/lid"
    echo "fe80:0000:0000:0001:$guid" >"$port/gids/0"
    echo "${3:-4: ACTIVE}" >"$port/state"
    echo "${4:-56 Gb/sec (4X FDR)}" >"$port/rate"
    mkdir "$tree/0000:82:00.0"
    echo 1 >"$tree/0000:82:00.0/numa_node"
    ln -s "$tree/0000:82:00.0" "$tree/mlx4_0/device"
    echo "80:00:02:08:fe:80:00:00:00:00:00:01:$(tr -d : <<<"$guid" | sed 's/../&:/g; s/:$//')" >"$tree/ib0/address"
    boot "$1" "cp -a /sys/class/net $tree/net.\$\$ && mount -t tmpfs none /sys/class
        mv $tree/net.\$\$ /sys/class/net && mkdir /sys/class/infiniband
        ln -s $tree/mlx4_0 /sys/class/infiniband
        if [ -e /sys/class/net/ib0 ]; then for file in type address; do
            mount --bind $tree/ib0/\$file /sys/class/net/ib0/\$file; done; fi"
}

# source_nat HOST INTERFACE ADDRESS: what the host sends there seems to come from that address.
source_nat() {
    on "$1" nft "add table ip nat; add chain ip nat out { type nat hook postrouting priority 100; }
        add rule ip nat out oifname $2 snat to $3"
    ip -n "$1" neighbour add proxy "$3" dev "$2"
    ip -n "$1" route add local "$3" dev lo
}

# narrow_switch NUMBER: the hosts on that network send jumbo frames, which the switch drops.
narrow_switch() {
    local host port
    for host in "${CLUSTER_HOSTS[@]}"; do
        ip -n "$host" link set "eth$1" mtu 9000 gso_max_segs 1
    done
    for port in "/sys/class/net/sw$1/brif"/*; do
        ip link set "${port##*/}" mtu 1500
    done
}

# stopped PATTERN COMMAND...: with one message, inside MPI_Init.
stopped() {
    local pattern=$1
    shift
    run ! --separate-stderr "$@"
    ((status != 124))
    says "$stderr" "stops the job: $pattern"
    equal "$(lines_with "$stderr" '^commpath:')" 1
    [[ $output != *done* ]]
}

# Puts the component that was built for another Open MPI on the path, in place of ours.
use_foreign_component() {
    local ours
    ours=$(echo "$COMMPATH_PREFIX"/lib/commpath/openmpi-*)
    export OMPI_MCA_mca_base_component_path=${OMPI_MCA_mca_base_component_path/"$ours"/$COMMPATH_FOREIGN}
}
