#!/usr/bin/env bats
# UCX, libfabric, one-sided traffic, and jobs that are not started the usual way.
# shellcheck disable=SC2154 # bats sets stderr
# shellcheck source=test/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

REMOTE='.plane == "mpi" and .from_host != .to_host'

# carried_only_by INTERFACE IDLE_INTERFACE: by the report's paths, its counters and the kernel's.
carried_only_by() {
    equal "$(paths "$REMOTE" 'map([.device, .remote_device, .medium, .state]) | unique')" \
        "[[\"$1\",\"$1\",\"tcp\",\"used\"]]"
    equal "$(pair 0 1 .bytes,.messages)" "$((20 * MIB)),20"
    near "$(jq ".hosts[0].usage[] | select(.device == \"$1\").bytes" report.json)" "$(sent_by_kernel a "$1")" 1
    (($(sent_by_kernel a "$2") < 100000))
    agrees_with_kernel
}

@test "UCX pinned to an interface" {
    for used in 0 1; do
        cluster_reset && make_cluster 2 a b
        job a,b "${UCX[@]}" -x UCX_NET_DEVICES=eth$used "$TRAFFIC" ring:$MIB:20
        carried_only_by eth$used eth$((1 - used))
    done
    says "$stderr" 'pml ob1 not listed in pml=ucx|pml cm, ob1 not listed in pml=ucx'
    says "$stderr" 'pml ucx asked for by pml=ucx \(from the command line\)'
}

# bats test_tags=libfabric
@test "libfabric pinned to an interface" {
    for used in 0 1; do
        cluster_reset && make_cluster 2 a b
        job a,b "${OFI[@]}" -x FI_TCP_IFACE=eth$used "$TRAFFIC" ring:$MIB:20
        carried_only_by eth$used eth$((1 - used))
    done
    equal "$(pair 0 1 .pml,.transport,.fabric,.domain)" "cm,tcp;ofi_rxm,10.2.0.0/24,eth1"
}

# bats test_tags=libfabric
@test "libfabric left to choose" {
    make_cluster 2 a b
    job a,b "${OFI[@]}" "$TRAFFIC" ring:$MIB:20
    says "$(pair 0 1 .device)" '^eth[01]$'
    agrees_with_kernel
}

# The kernel also counts the launch, which is over before MPI_Init returns.
host_wide_agrees_with_kernel() {
    local interface
    for interface in eth0 eth1; do
        near "$(jq ".hosts[0].usage[] | select(.device == \"$interface\").bytes" report.json)" \
            "$(sent_by_kernel a $interface)" 1 65536
    done
}

@test "UCX's split between two lanes is not invented" {
    make_cluster 2 a b
    list_interfaces a eth0 eth1
    list_interfaces b eth0 eth1
    job a,b "${UCX[@]}" "$TRAFFIC" ring:$MIB:20
    equal "$(pair 0 1 .device,.egress,.bytes)" "eth0,eth0,null eth1,eth1,null null,null,$((20 * MIB))"
    equal "$(pair 0 1 .role)" "all lanes any message bulk data"
    equal "$(finding shared-egress .id)" ''
    host_wide_agrees_with_kernel
}

@test "UCX's TCP lanes have their sockets' ends and egress, however it pairs the interfaces" {
    make_cluster 2 a b
    list_interfaces a eth0 eth1
    list_interfaces b eth1 eth0
    job a,b "${UCX[@]}" "$TRAFFIC" ring:$MIB:20 "run:ss -Htn >sockets"
    local lanes='.plane == "mpi" and .from_rank == 0 and .to_rank == 1 and .device' busy='' ends
    for interface in eth0 eth1; do
        (($(sent_by_kernel a $interface) < MIB)) || busy+=" $interface"
    done
    equal " $(paths "$lanes" 'map(.egress) | unique | join(" ")')" "$busy"
    for ends in $(paths "$lanes" '.[] | "\(.local_address):\(.local_port).\(.remote_address):\(.remote_port)"'); do
        says "$(cat sockets)" "$ends"
    done
    host_wide_agrees_with_kernel
    if ((OMPI_MAJOR < 5)); then # Debian 12's UCX is 1.13
        says "$(finding shared-egress .message)" "^On a,b, UCX connected its lane on eth. to other hosts by way of$busy,"
        run -1 commpath check --require 'rails>=2' report.json
    fi
}

@test "hosts that UCX pairs in two ways stay one group" {
    make_cluster 2 a b c
    list_interfaces a eth0 eth1
    list_interfaces b eth0 eth1
    list_interfaces c eth1 eth0
    job a,b,c "${UCX[@]}" "$TRAFFIC" ring:$MIB:2
    equal "$(lines_with "$stderr" '^a-c|^a,b,c') $(pair 0 2 .egress)" "2 null null null"
    if ((OMPI_MAJOR < 5)); then
        says "$stderr" 'tcp eth. eth. for some .* to some peers by way of'
        run -1 commpath check --require 'rails>=2' report.json
    fi
}

@test "ten alike hosts under UCX are one group" {
    make_cluster 2 node{0..9}
    job "$(echo node{0..9} | tr ' ' ,)" "${UCX[@]}" "$TRAFFIC" ring:1000:1
    equal "$(lines_with "$stderr" '^node') $(lines_with "$stderr" 'other hosts')" "2 1"
    equal "$(pair 0 5 .device,.state)" "eth0,planned eth1,planned null,planned"
}

counts_every_kind_of_send() {
    make_cluster 1 a b
    job a:2,b "$@" "$TRAFFIC" send:0:2:100:3 again:0:2:1000:5 again:2:0:7:2 again:0:2:10:1 ring:20000:1
    equal "$(bytes '.from_rank == 0 and .to_rank == 2') $(bytes '.from_rank == 2 and .to_rank == 0')" "5310 20014"
    equal "$(bytes '.from_rank == 0 and .to_rank == 1')" 20000
    job a,b "$@" /usr/bin/python3 -c 'from mpi4py import MPI
MPI.COMM_WORLD.Bcast(bytearray(40000))
MPI.COMM_WORLD.Ibcast(bytearray(40000)).Wait()'
    near "$(bytes '.from_rank == 0 and .to_rank == 1')" 80000 1
    job a,b "$@" "$TRAFFIC" threads:0:1:8:2000
    equal "$(paths '.from_rank == 0 and .bytes > 0' 'map([.bytes, .messages])')" "[[64000,8000]]"
}

# bats test_tags=debian,foreign-program
@test "under UCX, persistent, nonblocking, collective and threaded sends are counted" {
    counts_every_kind_of_send "${UCX[@]}"
}

# bats test_tags=debian,foreign-program
@test "under libfabric, persistent, nonblocking, collective and threaded sends are counted" {
    counts_every_kind_of_send "${OFI[@]}"
}

# bats test_tags=libfabric
@test "behind a firewall, UCX and libfabric jobs print both reports and open no connection" {
    make_cluster 2 a b
    for host in a b; do
        firewall $host iifname eth1 meta l4proto tcp counter drop
    done
    DISPLAY_AT=mpi_init,mpi_finalize job a:2,b:2 --mca oob_tcp_if_include eth0 "${UCX[@]}" \
        -x UCX_NET_DEVICES=eth1 "$TRAFFIC"
    equal "$(pair 0 3 .device,.role,.state)" "eth1,candidate,unknown"
    says "$stderr" 'at MPI_Init .* to ask it would open a connection.* at MPI_Finalize'
    DISPLAY_AT=mpi_init,mpi_finalize job a:2,b:2 --mca oob_tcp_if_include eth0 "${OFI[@]}" \
        -x FI_TCP_IFACE=eth1 "$TRAFFIC"
    equal "$(pair 0 3 .device,.remote_address,.state)" "eth1,10.2.0.2,planned"
    says "$(on a nft list ruleset)$(on b nft list ruleset)" 'packets 0 .* packets 0 '
}

@test "one-sided traffic through the BTLs is counted" {
    make_cluster 1 a b
    local osc=(--mca osc "$( ((OMPI_MAJOR < 5)) && echo pt2pt || echo rdma)")
    job a,b "${osc[@]}" "$TRAFFIC" put:0:1:$MIB:20 get:1:0:$MIB:10
    (($(bytes '.from_rank == 0') >= 20 * MIB)) # on 5.0, asking for data takes more than the data
    near "$(bytes '.from_rank == 1')" $((10 * MIB)) 1
    agrees_with_kernel
}

@test "components that choose their own network are named" {
    make_cluster 1 a b
    job a:2 "$TRAFFIC" shared
    says "$stderr" 'Not shown: .* their own network \(osc sm\)'
    job a,b "${UCX[@]}" --mca osc ucx "$TRAFFIC" put:0:1:1000:1
    equal "$(jq -c .job.bypass report.json)" '["osc ucx"]'
    job a,b "$TRAFFIC" ring:8:1
    equal "$(jq -c .job.bypass report.json)" '[]'
}

@test "a singleton gets a report" {
    make_cluster 1 a
    OMPI_MCA_ompi_display_comm=mpi_finalize OMPI_MCA_hook_commpath_json=report.json \
        run -0 on a timeout -k 2 60 "$TRAFFIC" ring:100:1
    says "$output" '1 rank on 1 host .*no launcher'
    equal "$(pair 0 0 .transport,.bytes)" self,114
}

@test "a spawned job gets its own report, and each names the other's ranks" {
    make_cluster 1 a b
    job a,b:2 -n 1 "$TRAFFIC" spawn:2:100000
    local child=(report.*.json) parent
    parent=$(jq .job.number report.json)
    equal "$(paths '.to_job and .bytes > 50000' 'map([.from_rank, .to_job, .to_rank, .transport, .device])')" \
        "[[0,$(jq .job.number "${child[@]}"),1,\"tcp\",\"eth0\"]]"
    says "$stderr" '2 spawned ranks on 1 host .* other jobs tcp eth0'
    mv "${child[@]}" report.json
    near "$(bytes ".to_job == $parent and .from_rank == 1")" 200000 1
}

# bats test_tags=not-3,not-4
@test "a program with sessions alone gets a report for each" {
    make_cluster 1 a b
    job a:2,b "$COMMPATH_BUILD/test/sessions" 1
    equal "$(pair 0 2 .transport,.state)" tcp,used
    # Between hosts, a second session fails about half the time in Open MPI 5.0.7 on its own, and in
    # 5.0.11 pml/ucx crashes when it is opened again.
    job a:3 --mca pml ob1 "$COMMPATH_BUILD/test/sessions" 2
    equal "$(lines_with "$stderr" '^commpath: 3 ranks')" 2
    near "$(pair 0 2 .bytes)" 100000 1
    mv report.*.2.json report.json
    near "$(pair 0 2 .bytes)" 100000 1
}

@test "LIDs, subnet prefixes and IP over InfiniBand come from sysfs" {
    FAULTS=rdma-unused
    make_cluster 1 a b
    add_nic a ib0 1 10.2.0.1/24
    add_nic b ib0 1 10.2.0.2/24
    fake_infiniband a 12
    fake_infiniband b 300
    local counters=$CLUSTER_DIR/host.a/sysfs/mlx4_0/ports/1/counters
    job a,b --mca btl_tcp_if_include ib0 --mca hook_commpath_detail ranks "$TRAFFIC" ring:8:1 \
        "run:echo 1512 >$counters/port_xmit_data; echo 11 >$counters/port_xmit_packets"
    equal "$(pair 0 1 .device,.medium,.link_layer)" ib0,ipoib,ipoib
    says "$stderr" 'messages go by TCP over InfiniBand \(not RDMA\) on ib0'
    says "$stderr" 'mlx4_0:1 InfiniBand fe80:0:0:1::/64 56 Gbit/s - nothing 2.0 KiB mlx4_0:2 InfiniBand fe80::/64 down - nothing idle'
    says "$stderr" 'b ib0 IPoIB on mlx4_0:1 up .* b mlx4_0:1 InfiniBand up 1 0000:82:00.0 lid:300 fe80::1:2:c903:0:12c '
}
