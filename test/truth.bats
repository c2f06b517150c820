#!/usr/bin/env bats
# The report under pml ob1 agrees with the kernel.
# shellcheck disable=SC2154 # bats sets stderr
# shellcheck source=test/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

WEIGHTS=(--mca btl_tcp_bandwidth_eth0 1000 --mca btl_tcp_bandwidth_eth1 9000)

@test "large messages split by the weights" {
    make_cluster 2 a b
    job a,b "${WEIGHTS[@]}" "$TRAFFIC" ring:$MIB:40
    equal "$(pair 0 1 .device,.weight,.bandwidth,.exclusivity,.state)" \
        "eth0,0.1,1000,100,used eth1,0.9,9000,100,used"
    equal "$(pair 0 1 .local_address,.remote_address,.remote_device,.mtu,.speed,.eager,.eager_limit)" \
        "10.1.0.1,10.1.0.2,eth0,1500,10000,true,65536 10.2.0.1,10.2.0.2,eth1,1500,10000,true,65536"
    near "$(bytes '.from_rank == 0 and .device == "eth1"')" $((36 * MIB)) 1
    says "$stderr" 'tcp eth1 10.2.0.0/24 100 9000 90% 72.0 MiB 90% tcp eth0 .* 10% 8.0 MiB 10%'
    agrees_with_kernel
}

@test "small messages all take the slow link, whatever the weights" {
    FAULTS=slow-rail
    make_cluster 2 a b
    job a,b "${WEIGHTS[@]}" "$TRAFFIC" send:0:1:64:1000
    equal "$(pair 0 1 .device,.weight,.state,.messages)" "eth0,0.1,used,1000 eth1,0.9,planned,0"
    equal "$(bytes '.plane == "mpi"')" $(((64 + 14) * 1000))
    (($(sent_by_kernel a eth1) < 4096))
}

@test "the receiver's weights decide the split" {
    make_cluster 2 a b
    boot b 'export OMPI_MCA_btl_tcp_bandwidth_eth0=7500 OMPI_MCA_btl_tcp_bandwidth_eth1=2500'
    job a,b "$TRAFFIC" send:0:1:$((4 * MIB)):10
    equal "$(pair 0 1 .device,.weight)" "eth0,0.5 eth1,0.5"
    near "$(bytes '.from_rank == 0 and .device == "eth0"')" $((30 * MIB)) 1
    near "$(bytes '.from_rank == 0 and .device == "eth1"')" $((10 * MIB)) 1
    agrees_with_kernel
}

@test "two interfaces in one subnet leave by one" {
    FAULTS=shared-egress
    make_cluster 1 a b
    add_nic a eth1 0 10.1.0.11/24
    add_nic b eth1 0 10.1.0.12/24
    job a,b "$TRAFFIC" ring:$MIB:40
    if ((OMPI_MAJOR < 5)); then
        equal "$(pair 0 1 .device,.egress)" "eth0,eth0 eth1,eth0"
        says "$stderr" 'EGRESS .* tcp eth1 eth0 '
    else
        # 5.0 looks at the routes, and drops eth1.
        equal "$(pair 0 1 .device,.egress)" "eth0,eth0"
        says "$stderr" 'Not used: tcp eth1, to other hosts'
    fi
    agrees_with_kernel
}

@test "with a labelled address, the one really bound is shown" {
    FAULTS=setting-ignored
    ((OMPI_MAJOR >= 5)) || FAULTS+=' unreachable'
    make_cluster 1 a b
    ip -n a address add 10.9.0.1/24 dev eth0 label eth0:1
    ip -n b address add 10.9.0.2/24 dev eth0 label eth0:1
    if ((OMPI_MAJOR < 5)); then
        # Here the first message would hang, so only the plan can be seen.
        DISPLAY_AT=mpi_init job a,b --mca btl_tcp_if_include 10.9.0.0/24 "$TRAFFIC"
        says "$(pair 0 1 .device,.local_address,.state)" '^eth0,10\.[19]\.0\.1,planned$'
        return
    fi
    job a,b --mca btl_tcp_if_include 10.9.0.0/24 "$TRAFFIC" ring:8:1 'run:ss -Htnp >sockets' ring:8:1
    equal "$(pair 0 1 '"\(.local_address):\(.local_port)"')" "$(awk '/traffic/ && $5 ~ /\.2:/ { print $4 }' sockets)"
}

# The paths that leave host a, beside the sockets that its ss saw.
ports_match_ss() {
    equal "$(paths '.from_host == "a" and .to_host == "b" and .local_port' \
        'map("\(.local_address):\(.local_port) \(.remote_address):\(.remote_port)") | sort[]')" \
        "$(awk '$1 == "ESTAB" && $5 ~ /\.2:/ { print $4, $5 }' sockets | LC_ALL=C sort)"
}

@test "out-of-band and MPI on different interfaces, with the ports that ss shows" {
    make_cluster 2 a b
    job a,b --mca oob_tcp_if_include eth1 --mca btl_tcp_if_include eth0 \
        "$TRAFFIC" ring:8:1 'run:ss -Htn >sockets' ring:8:1
    equal "$(paths '.from_host != .to_host' 'map(.plane + " " + .egress) | unique | join(",")')" \
        "mpi eth0,oob eth1"
    ports_match_ss
    says "$stderr" 'eth0 10.1.0.0/24 10 Gbit/s 1500 MPI eth1 10.2.0.0/24 10 Gbit/s 1500 out-of-band'
    says "$stderr" 'tcp eth1 left out by btl_tcp_if_include=eth0 \(from the command line\)'
}

@test "out-of-band chosen by the environment is read from the sockets" {
    ((OMPI_MAJOR < 5)) || FAULTS=setting-ignored
    make_cluster 2 a b
    OMPI_MCA_oob_tcp_if_include=eth1 job a,b --mca btl_tcp_if_include eth0 \
        "$TRAFFIC" ring:8:1 'run:ss -Htn >sockets' ring:8:1
    ports_match_ss
    says "$stderr" 'oob_tcp_if_include=eth1 from the environment'
}

@test "bytes that the receiver fetches are credited to the sender" {
    make_cluster 1 a
    job a:2 "$TRAFFIC" send:0:1:$((16 * MIB)):4
    equal "$(pair 0 1 .transport,.single_copy)" "$SHARED_MEMORY,cma"
    near "$(bytes '.from_rank == 0')" $((64 * MIB)) 0 4096
    (($(bytes '.from_rank == 1') < 4096))
}

@test "pairs that never talked are planned" {
    make_cluster 1 a b c
    job a,b,c "$TRAFFIC" send:0:1:100:1
    equal "$(pair 0 1 .state,.bytes)" "used,114"
    equal "$(pair 1 0 .state,.bytes)" "connected,0"
    equal "$(paths '.from_rank == 2 or .to_rank == 2' 'map([.state, .bytes]) | unique')" '[["planned",0]]'
    equal "$(pair 2 0 .transport,.device,.remote_address,.remote_port)" "tcp,eth0,10.1.0.1,1024"
}

@test "a program that sends nothing has every pair planned" {
    make_cluster 2 a b
    job a:2,b:2 "$TRAFFIC"
    equal "$(paths '.plane == "mpi"' '[length, (map([.state, .bytes]) | unique)]')" '[24,[["planned",0]]]'
}

@test "several links on one interface" {
    make_cluster 1 a b
    job a,b --mca btl_tcp_links 4 --mca pml_ob1_use_all_rdma 1 "$TRAFFIC" send:0:1:$((4 * MIB)):10
    equal "$(pair 0 1 .link,.eager,.state)" "0,true,used 1,false,used 2,false,used 3,false,used"
    agrees_with_kernel
}

# bats test_tags=foreign-program
@test "IPv6 alone" {
    ompi_info | grep -q 'IPv6 support: yes' || skip "this Open MPI has no IPv6"
    make_cluster 1 a b
    add_nic a eth1 1 2001:db8::1/64
    add_nic b eth1 1 2001:db8::2/64
    job a,b --mca btl_tcp_if_include eth1 "$TRAFFIC" ring:$MIB:20
    equal "$(pair 0 1 .egress,.local_address,.remote_address)" "eth1,2001:db8::1,2001:db8::2"
    agrees_with_kernel
}

@test "dual stack" {
    add_host a b
    add_nic a eth0 0 10.1.0.1/24 2001:db8::1/64
    add_nic b eth0 0 10.1.0.2/24 2001:db8::2/64
    job a,b "$TRAFFIC" ring:$MIB:20 'run:ss -Htn >sockets' ring:8:1
    says "$(tr -d '[]' <sockets)" "$(pair 0 1 '"\(.local_address):\(.local_port) \(.remote_address):\(.remote_port)"')"
    agrees_with_kernel
}

@test "routed subnets" {
    routed_cluster
    job a,b "$TRAFFIC" ring:$MIB:20
    equal "$(pair 0 1 .egress,.local_address,.remote_address)" "eth0,10.1.0.1,10.2.0.1"
    agrees_with_kernel
}

@test "ranks mapped round-robin keep their ranges short" {
    FAULTS=mtu-mismatch
    make_cluster 1 a b
    ip -n b link set eth0 mtu 1400
    job a:4,b:4 --map-by node "$TRAFFIC" ring:$MIB:10
    says "$stderr" ' a 0-6:2 eth0 .* b 1-7:2 eth0 '
    agrees_with_kernel
}

@test "twenty alike hosts share a row, and the odd one is named" {
    FAULTS=odd-host
    make_cluster 2 node{1..20}
    ip -n node13 link set eth1 down
    job "$(echo node{1..20} | tr ' ' ,)" "$TRAFFIC" ring:$MIB:4
    says "$stderr" 'node\[1-12,14-20\] .* node13 12 eth0 .* eth1 10.2.0.0/24 down'
    equal "$(pair 3 17 .device,.remote_address,.state)" "eth0,10.1.0.18,planned eth1,10.2.0.18,planned"
    equal "$(pair 3 12 .device,.remote_address)" "eth0,10.1.0.13"
    (($(grep -vc setpgid <<<"$stderr") <= 40))
    SLACK=$((2 * MIB)) agrees_with_kernel
}

@test "above the pair limit, bytes are kept per host" {
    make_cluster 2 a b
    job a:3,b:3 --mca hook_commpath_pair_limit 4 "$TRAFFIC" all:$MIB:4
    says "$stderr" 'Bytes are kept per pair of hosts'
    equal "$(paths '.plane == "mpi"' 'map(.from_rank) | unique')" '[null]'
    near "$(bytes ".from_host == \"a\" and .transport == \"$SHARED_MEMORY\"")" $((24 * MIB)) 1
    agrees_with_kernel
}

@test "a peer without tcp is not reached, and nothing hangs" {
    FAULTS=unreachable
    make_cluster 1 a b
    boot b 'export OMPI_MCA_btl=self'
    job a,b "$TRAFFIC"
    equal "$(pair 0 1 .state) $(pair 1 0 .state)" "unreachable unreachable"
}

# bats test_tags=debian,foreign-program
@test "hpcc passes its own checks, and its bytes agree with the kernel" {
    make_cluster 2 a b
    sed 's/^1000 /700 /' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
    LAUNCH_SECONDS=200 job a:2,b:2 hpcc
    grep -qx Success=1 hpccoutf.txt
    equal "$(grep -c FAILED hpccoutf.txt)" 0
    agrees_with_kernel
}
