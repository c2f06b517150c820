#!/usr/bin/env bats
# Each finding, from a real job; and the same job again with the fix.
# shellcheck disable=SC2154,SC2030,SC2031 # bats sets stderr, and each test is a subshell
# shellcheck source=test/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

BIG=all:$MIB:2

# planned HOSTS MPIRUN_ARGUMENTS...: the report at init of a job that sends nothing.
planned() {
    DISPLAY_AT=mpi_init job "$@" "$TRAFFIC"
}

bridged_cluster() {
    make_cluster 1 a b
    bridge a docker0 172.17.0.1/16
    bridge b docker0 172.17.0.1/16
}

@test "local-address: a container bridge is named at init, before the job hangs" {
    bridged_cluster
    start_job a,b --mca ompi_display_comm mpi_init "$TRAFFIC" "$BIG"
    eventually grep -q 'fix: ' job.log
    stop_job
    says "$(<job.log)" 'error \[local-address\] On a,b, docker0 has the address 172.17.0.1'
    equal "$(faults)" local-address
    run -1 commpath check report.json
    cured a,b "$TRAFFIC" "$BIG"
}

@test "local-address: under UCX" {
    bridged_cluster
    # From 1.16, UCX passes over bridges unless told otherwise.
    local stack=("${UCX[@]}" -x UCX_TCP_BRIDGE_ENABLE=y -x UCX_WARN_UNUSED_ENV_VARS=n)
    start_job a,b --mca ompi_display_comm mpi_init "${stack[@]}" "$TRAFFIC" "$BIG"
    eventually grep -q 'fix: ' job.log
    stop_job
    equal "$(finding local-address '[.hosts, .fix]')" '[["a","b"],["-x","UCX_NET_DEVICES=eth0"]]'
    cured a,b "${stack[@]}" "$TRAFFIC" "$BIG"
}

@test "a fix holds where one host's bridge has the name of another's real interface" {
    add_host a b
    add_nic a eth0 0 10.1.0.1/24
    add_nic b eth1 0 10.1.0.2/24
    bridge a eth1 172.17.0.1/16
    bridge b eth0 172.17.0.1/16
    FAULTS=local-address planned a,b
    cured a,b "$TRAFFIC" "$BIG"
}

@test "a fix keeps to the kind of list that the user set" {
    make_cluster 2 a b
    bridge a br0 172.17.0.1/16
    bridge b br0 172.17.0.1/16
    OMPI_MCA_btl_tcp_if_exclude=lo,eth1 FAULTS=local-address planned a,b
    equal "$(commpath fix report.json)" '--mca btl_tcp_if_exclude lo,eth1,br0'
    FAULTS=local-address planned a,b --mca btl_tcp_if_include eth1,br0
    says "$stderr" 'fix: --mca btl_tcp_if_include eth1 in place of your own btl_tcp_if_include'
    equal "$(commpath fix --file report.json)" 'btl_tcp_if_include = eth1'
    equal "$(commpath fix --exports report.json)" 'export OMPI_MCA_btl_tcp_if_include=eth1'
    cured a,b "$TRAFFIC" "$BIG"
}

@test "unreachable: bridges in different subnets" {
    make_cluster 1 a b
    bridge a docker0 172.17.0.1/16
    bridge b virbr0 192.168.122.1/24
    if ((OMPI_MAJOR >= 5)); then
        job a,b "$TRAFFIC" "$BIG" # it pairs only interfaces that have a route
        return
    fi
    FAULTS=unreachable planned a,b
    cured a,b "$TRAFFIC" "$BIG"
}

@test "unreachable: an exclude list that leaves the loopback address in" {
    make_cluster 2 a b
    export OMPI_MCA_btl_tcp_if_exclude=eth1
    FAULTS=unreachable planned a,b
    equal "$(commpath fix report.json)" '--mca btl_tcp_if_exclude eth1,lo'
    cured a,b "$TRAFFIC" "$BIG"
}

@test "unreachable: no transport between hosts" {
    make_cluster 1 a b
    export OMPI_MCA_btl=self,$SHARED_MEMORY
    FAULTS=unreachable planned a:2,b:2
    cured a:2,b:2 "$TRAFFIC" "$BIG"
}

@test "mtu-mismatch" {
    make_cluster 2 a b
    ip -n a link set eth1 mtu 9000
    FAULTS=mtu-mismatch planned a,b
    says "$stderr" 'MTU on 10.2.0.0/24 is 1500 on b but up to 9000 on a'
    cured a,b "$TRAFFIC" "$BIG"
}

@test "rdma-unused: TCP and IP over InfiniBand beside active ports, but not beside one" {
    make_cluster 1 a b
    fake_infiniband a 1
    planned a,b
    fake_infiniband b 2
    FAULTS=rdma-unused planned a,b
    says "$stderr" 'go by TCP although mlx4_0:1 is active.* fix: --mca pml ucx'
    add_nic a ib0 1 10.2.0.1/24
    add_nic b ib0 1 10.2.0.2/24
    FAULTS=rdma-unused planned a,b --mca btl_tcp_if_include ib0
    says "$stderr" 'go by TCP over InfiniBand although'
}

@test "odd-host: an interface that is down, or missing" {
    make_cluster 2 a b c d
    ip -n c link set eth1 down
    FAULTS=odd-host planned a,b,c,d
    says "$stderr" 'On c, eth1 is down, while it works on 3 other hosts'
    ip -n c link delete eth1
    FAULTS=odd-host planned a,b,c,d
    says "$stderr" 'On c, MPI uses 1 interface, where most hosts use 2'
}

@test "odd-host: an RDMA port that is down, or slower" {
    make_cluster 1 a b c d
    fake_infiniband a 1
    fake_infiniband b 2 '1: DOWN'
    fake_infiniband c 3 '4: ACTIVE' '10 Gb/sec (4X SDR)'
    fake_infiniband d 4
    FAULTS='odd-host rdma-unused' planned a,b,c,d
    equal "$(finding odd-host .hosts | xargs)" '[b] [c]'
    says "$stderr" 'On c, mlx4_0:1 runs at 10 Gbit/s, where most hosts have 56 Gbit/s'
}

@test "setting-ignored: BTL settings when UCX wins" {
    make_cluster 2 a b
    export OMPI_MCA_pml=ucx OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any
    FAULTS=setting-ignored planned a,b --mca btl tcp,self
    cured a,b --mca btl tcp,self "$TRAFFIC" "$BIG"
    equal "$(pair 0 1 .pml)" "ob1 ob1"
    FAULTS=setting-ignored planned a,b --mca btl_tcp_if_include 10.2.0.0/24
    cured a,b --mca btl_tcp_if_include 10.2.0.0/24 "$TRAFFIC" "$BIG"
    equal "$(pair 0 1 .pml,.device)" ucx,eth1
}

@test "setting-ignored: UCX_NET_DEVICES when ob1 wins" {
    make_cluster 2 a b
    FAULTS=setting-ignored planned a,b -x UCX_NET_DEVICES=eth1
    cured a,b -x UCX_NET_DEVICES=eth1 "$TRAFFIC" "$BIG"
    equal "$(pair 0 1 .device)" eth1
}

# bats test_tags=libfabric
@test "setting-ignored: an MTL that declined" {
    make_cluster 1 a b
    local asked=(--mca mtl ofi -x 'FI_PROVIDER=tcp,ofi_rxm')
    FAULTS=setting-ignored planned a,b "${asked[@]}"
    cured a,b "${asked[@]}" "$TRAFFIC" "$BIG"
    equal "$(pair 0 1 .pml)" cm
}

@test "setting-ignored: an MTL that is not installed gets no fix" {
    make_cluster 1 a b
    FAULTS=setting-ignored planned a,b --mca mtl nosuch
    says "$(finding setting-ignored '[.message, .fix]')" 'mtl=nosuch .* names nothing that this Open MPI was built with.",\[\]'
}

@test "setting-ignored: an include list that names a missing interface" {
    make_cluster 2 a b
    export OMPI_MCA_btl_tcp_if_include=eth1,ib7
    start_job a,b "$TRAFFIC"
    wait "$JOB"
    says "$(finding setting-ignored .message)" 'names ib7, but no working device'
    cured a,b "$TRAFFIC" "$BIG"
    equal "$(pair 0 1 .device)" eth1
}

@test "setting-ignored: a subnet that is an interface's second address" {
    make_cluster 1 a b
    ip -n a address add 10.9.0.1/24 dev eth0 label eth0:1
    ip -n b address add 10.9.0.2/24 dev eth0 label eth0:1
    export OMPI_MCA_btl_tcp_if_include=10.9.0.0/24
    if ((OMPI_MAJOR >= 5)); then
        FAULTS=setting-ignored planned a,b
    else # where no list makes btl/tcp work on such an interface
        FAULTS='setting-ignored unreachable' planned a,b
        unset OMPI_MCA_btl_tcp_if_include
    fi
    cured a,b "$TRAFFIC" "$BIG"
}

# bats test_tags=not-4
@test "setting-ignored: out-of-band settings that the daemons never see" {
    make_cluster 2 a b
    for name in oob_tcp_if_include oob_tcp_include; do
        export "OMPI_MCA_$name=eth1"
        FAULTS=setting-ignored planned a,b
        cured a,b "$TRAFFIC"
        equal "$(paths '.plane == "oob"' 'map(.egress) | unique')" '["eth1"]'
        unset "OMPI_MCA_$name"
    done
}

@test "slow-rail" {
    make_cluster 2 a b
    local weights=(--mca btl_tcp_bandwidth_eth0 1000 --mca btl_tcp_bandwidth_eth1 9000)
    FAULTS=slow-rail job a,b "${weights[@]}" "$TRAFFIC" send:0:1:64:1000
    says "$stderr" 'eth0 has 10% of the bandwidth but carried 100%'
    cured a,b "${weights[@]}" "$TRAFFIC" send:0:1:64:1000
    equal "$(bytes '.plane == "mpi" and .device == "eth0"')" 0
    job a,b "${weights[@]}" "${FIX[@]}" "$TRAFFIC" ring:$MIB:10
    near "$(bytes '.from_rank == 0 and .device == "eth0"')" $MIB 10
}

@test "shared-egress" {
    make_cluster 1 a b
    add_nic a eth1 0 10.1.0.11/24
    add_nic b eth1 0 10.1.0.12/24
    FAULTS=shared-egress planned a,b
    cured a,b "$TRAFFIC" "$BIG"
}

@test "no-shared-memory, under ob1 and UCX" {
    make_cluster 1 a
    OMPI_MCA_btl=tcp,self FAULTS=no-shared-memory planned a:2
    OMPI_MCA_btl=tcp,self cured a:2 "$TRAFFIC" "$BIG"
    export UCX_TLS=tcp,self
    FAULTS=no-shared-memory planned a:2 "${UCX[@]}"
    FAULTS=no-shared-memory job a:2 "${UCX[@]}" "$TRAFFIC" "$BIG"
    cured a:2 "${UCX[@]}" "$TRAFFIC" "$BIG"
}

@test "no-single-copy: a filter on system calls refuses CMA, as in a container" {
    make_cluster 1 a
    DISPLAY_AT=mpi_init FAULTS=no-single-copy job a:2 "$COMMPATH_BUILD/test/without_cma" "$TRAFFIC"
    cured a:2 "$COMMPATH_BUILD/test/without_cma" "$TRAFFIC" "$BIG"
    equal "$(finding no-single-copy .id)" ""
}

@test "fd-limit" {
    make_cluster 1 a b
    local limited=(--mca btl_tcp_links 8 prlimit --nofile=64:4096 "$TRAFFIC")
    DISPLAY_AT=mpi_init FAULTS=fd-limit job a,b:6 "${limited[@]}"
    equal "$(finding fd-limit .hosts)" '["a"]'
    cured a,b:6 "${limited[@]}" "$BIG"
}

@test "fd-limit: a daemon that is close to its limit" {
    make_cluster 1 a b
    # shellcheck disable=SC2016
    boot b 'ulimit -Sn 900; exec bash -c "for _ in {1..810}; do exec {fd}</dev/null; done; exec \"\$@\"" - "$@"'
    FAULTS=fd-limit job a,b "$TRAFFIC"
    says "$(finding fd-limit .message)" '^On b, (orted|prted) has used nine tenths'
}

@test "pml-mismatch is named although MPI_Init fails" {
    make_cluster 1 login a b
    boot a 'export OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any'
    export OMPI_MCA_pml=^cm
    run ! launch a,b:2 --mca hook_commpath_json report.json "$TRAFFIC"
    equal "$(lines_with "$output" 'error \[pml-mismatch\] On b, ranks chose pml ob1 but rank 0 chose pml ucx')" 1
    cured a,b:2 "$TRAFFIC" "$BIG"
}

@test "pml-mismatch is named where Open MPI does not notice it" {
    make_cluster 1 a b
    boot b 'export OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any'
    OMPI_MCA_pml=^cm start_job a,b "$TRAFFIC" "$BIG"
    eventually test -e report.json
    stop_job
    equal "$(finding pml-mismatch .hosts)" '["b"]'
}

@test "singleton" {
    make_cluster 1 a
    run -0 on a env SLURM_NTASKS=4 OMPI_MCA_ompi_display_comm=mpi_init timeout 60 "$TRAFFIC"
    says "$output" 'warning \[singleton\].* asked for 4 tasks'
}

@test "unusual but healthy clusters get no finding" {
    add_host a b c
    add_nic a eno1 0 10.1.0.1/32
    add_nic b ens3 0 10.1.0.2/32
    add_nic c eth0 0 10.1.0.3/32
    ip -n a route add 10.1.0.0/24 dev eno1
    ip -n b route add 10.1.0.0/24 dev ens3
    ip -n c route add 10.1.0.0/24 dev eth0
    job a:2,b,c "$TRAFFIC" "$BIG"
    for host in a b; do
        bridge $host docker0 172.17.0.1/16
    done
    job a:2,b,c --mca btl_tcp_if_exclude lo,docker0 "$TRAFFIC" "$BIG"
    equal "$(commpath check --json report.json)" "[]"
    equal "$(commpath fix report.json)" ""
}
