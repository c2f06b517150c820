#!/usr/bin/env bats
# The notice for a connection that gets nowhere.
# shellcheck disable=SC2154 # bats sets stderr
# shellcheck source=test/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# stalls PATTERN MPIRUN_ARGUMENTS...: the job hangs, and the notice says this.
stalls() {
    local pattern=$1
    shift
    start_job a,b --mca hook_commpath_stall 2 "$@"
    eventually grep -q "\[stalled\] ${AWAITED-}" job.log
    stop_job
    says "$(<job.log)" "$pattern"
}

@test "a firewall that drops the connection" {
    make_cluster 2 a b
    firewall b iifname eth1 drop
    stalls "On b, rank 1's connection from eth1 \(10.2.0.2\) to rank 0 on a at 10.2.0.1 port 1024 got no answer.*firewall" \
        "$TRAFFIC" send:0:1:$MIB:2
    equal "$(faults)" stalled
    cured a,b "$TRAFFIC" all:$MIB:2
}

@test "the notice alone, from a rank that is not the first, once, with a fix of its own" {
    make_cluster 2 a b
    firewall a iifname eth1 drop
    launch a,b:3 --mca hook_commpath_stall 2 --mca btl_tcp_if_include eth0,eth1 "$TRAFFIC" all:$MIB:1 >job.log 2>&1 3>&- &
    JOB=$!
    eventually grep -q 'On b, rank [123].s connection' job.log
    sleep 2
    stop_job
    equal "$(lines_with "$(<job.log)" '\[stalled\] On b|ranks on')" 1
    says "$(<job.log)" 'fix: --mca btl_tcp_if_include 10.1.0.0/24 '
}

@test "a rank that is already waiting in MPI_Finalize" {
    make_cluster 2 a b
    firewall b iifname eth1 drop
    stalls 'to rank 1 on b' --mca btl_tcp_if_include eth1 "$TRAFFIC" leave:0:1:64
}

# bats test_tags=debian
@test "under UCX and libfabric" {
    make_cluster 2 a b
    firewall b iifname eth1 drop
    stalls 'from eth1 .* to rank 1 on b .* no answer' "${UCX[@]}" -x UCX_NET_DEVICES=eth1 "$TRAFFIC" send:0:1:$MIB:2
    cured a,b "${UCX[@]}" "$TRAFFIC" all:$MIB:2
    stalls 'from eth1 .* to rank 1 on b .* no answer' "${OFI[@]}" -x FI_TCP_IFACE=eth1 "$TRAFFIC" send:0:1:$MIB:2
    cured a,b "${OFI[@]}" "$TRAFFIC" all:$MIB:2
}

@test "an interface on a switch of its own" {
    make_cluster 1 a b
    add_nic a eth1 1 10.2.0.1/24
    add_nic b eth1 2 10.2.0.2/24
    stalls 'from eth1 .* to rank . on [ab]' "$TRAFFIC" send:0:1:$MIB:2
    cured a,b "$TRAFFIC" all:$MIB:2
}

@test "source NAT" {
    make_cluster 2 a b
    source_nat b eth1 10.2.0.99
    stalls 'from eth1 .* to rank 0 on a .* closed at once.*NAT' "$TRAFFIC" send:0:1:$MIB:2
    cured a,b "$TRAFFIC" all:$MIB:2
}

@test "a switch with a smaller MTU than its hosts" {
    make_cluster 2 a b
    narrow_switch 1
    AWAITED='On a, ' stalls 'from eth1 .* lost every full-size packet.*smaller MTU' "$TRAFFIC" send:0:1:$MIB:2
    cured a,b "$TRAFFIC" all:$MIB:2
}

@test "a link that dies in mid-job" {
    make_cluster 2 a b
    echo 'add table inet wall; add chain inet wall out { type filter hook input priority 0; }; add rule inet wall out iifname eth1 drop' >wall
    stalls 'from eth1 .* unacknowledged' "$TRAFFIC" send:0:1:$MIB:2 "run:nft -f wall" send:0:1:$MIB:2
}

@test "a receiver that is only busy is no stall" {
    make_cluster 1 a b
    job a,b --mca hook_commpath_stall 1 "$TRAFFIC" sleep:1:3 send:0:1:64:1 sleep:1:4 send:0:1:60000:2000
    equal "$(lines_with "$stderr" stalled)" 0
}
