#!/usr/bin/env bats
# Real verbs devices: Soft-RoCE in two virtual machines.
# bats file_tags=debian
# shellcheck disable=SC2154 # bats sets stderr
# shellcheck source=test/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"
# shellcheck source=test/vm/vm.bash
. "$BATS_TEST_DIRNAME/vm/vm.bash"

setup_file() {
    vm_start "$COMMPATH_VM" "$BATS_FILE_TMPDIR"
}

teardown_file() {
    vm_stop
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
    rm -f report.json
}

all_packets() {
    vm_on a sh -c 'cat /sys/class/infiniband/rxe[01]/ports/1/hw_counters/sent_pkts' | xargs
}

# vm_job MPIRUN_ARGUMENTS...: sets MOVED to how many packets each of a's ports sent meanwhile.
vm_job() {
    local before after exports
    read -ra before < <(all_packets)
    mapfile -t exports < <(env | grep _MCA_mca_base_component_path=)
    run "-${STATUS:-0}" --separate-stderr vm_on a env "${exports[@]}" mpirun --host "${HOSTS:-a,b}" --bind-to "${BIND:-none}" \
        --mca ompi_display_comm mpi_finalize --mca hook_commpath_json report.json "$@"
    read -ra after < <(all_packets)
    MOVED=($((after[0] - before[0])) $((after[1] - before[1])))
}

# on_stack STACK PORTS MPIRUN_ARGUMENTS...
on_stack() {
    local stack
    mapfile -t stack < <(vm_stack "$1" "$2")
    shift 2
    vm_job "${stack[@]}" "$@"
}

counted_packets() {
    jq ".hosts[0].usage[] | select(.device == \"rxe$1:1\").packets" report.json
}

names_the_port_that_moved() {
    for port in "${@:2}"; do
        on_stack "$1" "$port" "$TRAFFIC" ring:$MIB:2
        ((MOVED[port] > 2000 && MOVED[1 - port] == 0))
        equal "$(paths '.from_rank == 0 and .bytes > 0' \
            'map([.device, .remote_device, .medium, .link_layer, .mtu, .local_address, .remote_address] | join(" "))[]')" \
            "rxe$port:1 rxe$port:1 rdma roce 1024 ::ffff:10.$((port + 1)).0.1 ::ffff:10.$((port + 1)).0.2"
        near "$(bytes '.from_rank == 0')" $((2 * MIB)) 2
        near "$(counted_packets "$port")" "${MOVED[port]}" 2
        says "$stderr" "messages go by RDMA on rxe$port:1\. .*rxe$((1 - port)):1 RoCE on eth$((1 - port)) [^:]* nothing idle"
    done
}

# Open MPI's own verbs BTL: openib up to 4.1, and then uct.
VERBS_BTL=$( ((OMPI_MAJOR < 5)) && echo openib || echo btl-uct)

@test "the verbs BTL names the port that moved" {
    names_the_port_that_moved "$VERBS_BTL" 0 1
}

@test "UCX names the port that moved" {
    names_the_port_that_moved ucx 0 1
}

@test "libfabric names the port that moved" {
    names_the_port_that_moved mtl-ofi 0 1
    equal "$(pair 0 1 .provider,.domain)" "verbs;ofi_rxm,rxe1"
}

@test "btl ofi names the port that moved" {
    names_the_port_that_moved btl-ofi 1
}

@test "large messages striped over two ports show on both" {
    on_stack "$VERBS_BTL" both "$TRAFFIC" ring:$MIB:4
    for port in 0 1; do
        near "$(bytes ".from_rank == 0 and .device == \"rxe$port:1\"")" $((MOVED[port] * 1024)) 10 # the count includes acknowledgements
        ((MOVED[port] > 1000))
    done
    on_stack ucx both "$TRAFFIC" ring:$MIB:4
    for port in 0 1; do
        equal "$(paths ".from_rank == 0 and .to_rank == 1 and .device == \"rxe$port:1\" and .rdma" length)" 1
        (($(counted_packets $port) > 1000))
    done
}

@test "under UCX, small messages leave the second port's lane idle" {
    on_stack ucx both --mca hook_commpath_detail ranks "$TRAFFIC" ring:64:500
    local small
    small=$(paths '.from_rank == 0 and .to_rank == 1 and .eager' '.[].device[3:4]')
    equal "$(paths ".from_rank == 0 and .to_rank == 1 and .transport == \"rc_verbs\" and (.eager | not)" '.[].role')" "bulk data"
    (($(counted_packets "$small") >= 500 && $(counted_packets $((1 - small))) < 50))
    says "$stderr" 'a rxe0:1 RoCE on eth0 up 0 0000:41:00.0 .* a rxe1:1 RoCE on eth1 up 1 0000:81:00.0 '
}

# beside_tcp MPIRUN_ARGUMENTS...
beside_tcp() {
    local stack
    mapfile -t stack < <(vm_stack "$VERBS_BTL" 0 | sed 's/,self$/,tcp,self/')
    vm_job "${stack[@]}" "$@" "$TRAFFIC" ring:$MIB:2
}

@test "tcp loses to the verbs BTL on exclusivity, and wins once its own is raised" {
    beside_tcp
    says "$stderr" "tcp, to other hosts exclusivity 100 is below ${VERBS_BTL#btl-}'s"
    ((MOVED[0] > 2000))
    beside_tcp --mca btl_tcp_exclusivity 70000
    equal "$(paths '.from_rank == 0 and .bytes > 0' 'map(.transport) | unique')" '["tcp"]'
    says "$stderr" 'btl_tcp_exclusivity=70000'
    ((MOVED[0] == 0))
}

@test "require stops three hosts of which one would fall back to TCP, and names it" {
    beside_tcp --mca hook_commpath_require rdma
    HOSTS=a,b,c STATUS=1 beside_tcp --mca hook_commpath_require rdma
    says "$stderr" "stops the job: the rule 'rdma' is broken, only to and from c: .* by tcp"
    [[ $output != *done* ]]
}

# with_fix MPIRUN_ARGUMENTS...
with_fix() {
    local fix
    eval "fix=($(commpath fix report.json))"
    vm_job "${fix[@]}" "$@" "$TRAFFIC" ring:$MIB:2
    equal "$(faults)" ""
}

@test "rdma-unused: with the fix, the data moves to the RDMA ports" {
    local soft_roce=(-x UCX_UD_VERBS_ETH_DGID_CHECK=n -x UCX_RC_VERBS_ROCE_PATH_FACTOR=1)
    vm_job "${soft_roce[@]}" "$TRAFFIC" ring:$MIB:2
    equal "$(faults) $((MOVED[0] + MOVED[1]))" "rdma-unused 0"
    run -1 commpath check --require rdma report.json
    with_fix "${soft_roce[@]}"
    ((MOVED[0] + MOVED[1] > 1000))
}

@test "far-device: ranks on one NUMA node that use the other's port" {
    local stack
    BIND=core on_stack ucx 1 --mca hook_commpath_require rdma "$TRAFFIC" ring:$MIB:2
    says "$(finding far-device .message)" 'On a,b, ranks bound to NUMA node 0 send by rxe1:1 on node 1, although rxe0:1'
    mapfile -t stack < <(vm_stack ucx 1 | head -n -2)
    BIND=core with_fix "${stack[@]}"
    ((MOVED[0] > 2000 && MOVED[1] == 0))
    run -0 --separate-stderr commpath filter report.json
    says "$output $stderr" 'udp port 4791.*capture on the RDMA device'
}

@test "the probe measures RDMA through MPI" {
    on_stack ucx 1 "$(command -v commpath)" probe
    equal "$(jq -c '.trials | map([.device, .outcome, .speed > 0, .latency > 0]) | unique' report.json)" '[["rxe1:1","works",true,true]]'
    ((MOVED[1] > 1000 && MOVED[0] == 0))
}
