#!/usr/bin/env bats
# commpath probe. These measure, so they want the machine to themselves.
# shellcheck disable=SC2154 # bats sets stderr
# shellcheck source=test/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# probe STATUS HOSTS MPIRUN_ARGUMENTS...
probe() {
    local status=$1 hosts=$2
    shift 2
    run "-$status" --separate-stderr launch "$hosts" "$@" commpath probe --json report.json ${ALL:+--all-pairs}
}

# diagnosed ID PATTERN MPIRUN_ARGUMENTS...: and the real job passes with the fix.
diagnosed() {
    local id=$1 pattern=$2
    shift 2
    probe 1 a,b "$@"
    equal "$(faults)" "$id"
    says "$output" "$pattern"
    cured a,b "$@" "$TRAFFIC" all:$MIB:2
}

@test "a firewall that drops" {
    make_cluster 2 a b
    firewall b iifname eth1 drop
    diagnosed stalled 'from eth1 .* got no answer.* firewall'
}

# bats test_tags=libfabric
@test "a firewall that drops, under UCX and libfabric" {
    make_cluster 2 a b
    firewall b iifname eth1 drop
    diagnosed stalled 'from eth1 .* got no answer' "${UCX[@]}"
    probe 1 a,b "${OFI[@]}" -x FI_TCP_IFACE=eth1
    cured a,b "${OFI[@]}" "$TRAFFIC" all:$MIB:2
}

@test "a switch of its own" {
    make_cluster 1 a b
    add_nic a eth1 1 10.2.0.1/24
    add_nic b eth1 2 10.2.0.2/24
    diagnosed stalled 'found no such host.* different switches'
}

@test "source NAT" {
    make_cluster 2 a b
    source_nat b eth1 10.2.0.99
    diagnosed stalled 'On b, .* arrived from another address \(10.2.0.99\).* NAT'
}

@test "a switch with a small MTU" {
    make_cluster 2 a b
    narrow_switch 1
    diagnosed mtu-mismatch 'lost every full-size packet.* smaller MTU'
}

@test "hosts with different MTUs" {
    make_cluster 2 a b
    ip -n a link set eth1 mtu 9000
    probe 0 a,b
    equal "$(faults)" mtu-mismatch
    cured a,b "$TRAFFIC" all:$MIB:2
}

@test "a container bridge is answered by the wrong rank, and is one finding" {
    make_cluster 1 a b
    bridge a docker0 172.17.0.1/16
    bridge b docker0 172.17.0.1/16
    diagnosed local-address 'docker0 has the address'
}

@test "it listens in Open MPI's port range" {
    make_cluster 1 a b
    firewall b iifname eth0 tcp flags syn / syn,ack tcp dport != 5000-5009 drop
    probe 0 a,b --mca btl_tcp_port_min_v4 5000 --mca btl_tcp_port_range_v4 10
    equal "$(jq -c '.trials | map([.outcome, .remote_port])' report.json)" '[["works",5001],["works",5001]]'
}

@test "equal, healthy links get no finding and no fix" {
    make_cluster 2 a b c d
    ALL=1 probe 0 a:2,b,c,d
    equal "$(commpath check --json report.json) $(commpath fix report.json)" "[] "
    equal "$(jq '.trials | map([.from, .to, .device]) | unique | length' report.json)" 24
    mv report.json first.json
    probe 0 a:2,b,c,d
    commpath diff first.json report.json
}

@test "shaped links measure as iperf3 does, and the fix sets their weights" {
    make_cluster 2 a b
    local host rail speeds=(200 1600)
    for host in a b; do
        shape $host eth0 200
        shape $host eth1 1600
    done
    probe 0 a,b
    for rail in 0 1; do
        on b iperf3 -s -1 -D
        sleep 0.3
        speeds[rail]=$(on a iperf3 -c "10.$((rail + 1)).0.2" -t 2 -J | jq '.end.sum_received.bits_per_second / 1e6 | round')
        near "$(paths ".from_rank == 0 and .device == \"eth$rail\"" '.[0].measured_speed')" "${speeds[rail]}" 15
    done
    equal "$(faults)" slow-rail
    cured a,b "$TRAFFIC" send:0:1:64:500 ring:$((4 * MIB)):4
    near "$(paths '.from_rank == 0 and .device == "eth0"' '.[0].weight * 1000 | round')" 111 15
    equal "$(paths '.from_rank == 0 and .to_rank == 1 and .eager' '.[].device')" eth1
}

@test "of 32 hosts, the one with a throttled interface is named" {
    make_cluster 2 node{1..32}
    shape node21 eth1 300
    LAUNCH_SECONDS=120 probe 0 "$(echo node{1..32} | tr ' ' ,)"
    equal "$(faults) $(finding odd-host .hosts)" 'odd-host ["node21"]'
    says "$output" 'On node21, eth1 sends only'
}

@test "a bad host is told from a bad pair" {
    make_cluster 2 a b c d
    firewall c iifname eth1 reject with tcp reset
    probe 1 a,b,c,d
    equal "$(finding stalled .hosts | sort -u)" '["c"]'
    on c nft flush ruleset
    firewall c ip saddr 10.2.0.1 reject with tcp reset
    ALL=1 probe 1 a,b,c,d
    equal "$(finding stalled '.hosts[]' | sort -u | xargs)" 'a c'
}

@test "it shows progress on a terminal, and nowhere else" {
    make_cluster 1 a b
    probe 0 a,b
    equal "$stderr" ''
    run -0 on a timeout -k 2 60 script -qec 'mpirun --host a,b --bind-to none commpath probe' /dev/null </dev/null
    says "$output" 'probing, round 1 of 1'
}
