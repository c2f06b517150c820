#!/usr/bin/env bats
# hook_commpath_require, and the same rules on a saved report.
# shellcheck disable=SC2154 # bats sets stderr
# shellcheck source=test/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# broken RULES PATTERN
broken() {
    run -1 commpath check --require "$1" report.json
    says "$output" "$2"
}

@test "a job that meets its rules runs, and prints nothing" {
    make_cluster 2 a b
    run -0 launch a:2,b:2 --mca hook_commpath_require \
        ' Shared_Memory, rails >= 2,speed>=2.5G, device=eth0+10.2.0.0/24,transport=TCP,no-warnings' "$TRAFFIC" all:64:1
    equal "$output" "traffic: done"
}

@test "one host that would fall back to TCP is named" {
    make_cluster 1 a b c
    boot c "export OMPI_MCA_btl=^$SHARED_MEMORY,ofi,uct,openib"
    export OMPI_MCA_hook_commpath_require=shared-memory
    local message="the rule 'shared-memory' is broken: on c, ranks send to ranks on the same host by tcp"
    stopped "$message" launch a:2,b:2,c:2 "$TRAFFIC"
}

@test "a misspelt rule stops the job" {
    make_cluster 1 a b
    stopped "'rmda' is not a rule.*no-tcp" launch a:2,b:2 --mca hook_commpath_require rmda "$TRAFFIC"
    stopped "the rule 'speed>=fast' should read like" launch a,b --mca hook_commpath_require 'speed>=fast' "$TRAFFIC"
}

@test "a rule that cannot be verified stops the job" {
    make_cluster 2 a b
    stopped "the rule 'device=eth1' cannot be verified: on a,b, ranks may send to other hosts by tcp eth0.*UCX_NET_DEVICES" \
        launch a,b "${UCX[@]}" --mca hook_commpath_require device=eth1 "$TRAFFIC"
    launch a:2,b:2 "${UCX[@]}" -x UCX_NET_DEVICES=eth1 --mca hook_commpath_require device=eth1,shared-memory "$TRAFFIC"
    boot b 'export OMPI_MCA_hook=^commpath'
    stopped "the rule 'device=eth0\+eth1' cannot be verified: rank 1 did not report" \
        launch a,b --mca hook_commpath_timeout 1 --mca hook_commpath_require device=eth0+eth1 "$TRAFFIC"
}

@test "rules that only some ranks have are not taken as met" {
    make_cluster 1 a b
    boot b 'export OMPI_MCA_hook_commpath_require=rdma'
    stopped "rank 1's rules 'rdma' were not verified" launch a,b --mca hook_commpath_json report.json "$TRAFFIC"
}

# bats test_tags=out-of-tree
@test "a component built for another Open MPI verifies nothing" {
    [[ ${COMMPATH_FOREIGN-} ]] || skip "needs COMMPATH_FOREIGN"
    make_cluster 1 a b
    use_foreign_component
    stopped "the rules cannot be verified" launch a,b --mca hook_commpath_require rdma "$TRAFFIC"
}

@test "each rule on a saved report" {
    make_cluster 2 a b c
    ip -n c link set eth1 down
    FAULTS=odd-host job a,b,c --mca oob_tcp_if_include eth0 "$TRAFFIC"
    commpath check --require 'device=10.0.0.0/8,speed>=10000,rails>=1,oob=eth0,no-errors' report.json
    broken rdma "'rdma' is broken: .* by tcp eth0"
    broken no-tcp "'no-tcp' is broken"
    broken transport=openib+ofi "is broken"
    broken device=eth0 "is broken: on a,b, ranks send to a,b by tcp eth1\."
    broken 'rails>=2' "is broken: on c, ranks have 1 rail to other hosts\."
    broken 'speed>=25 Gbit/s' "by tcp eth0 \(10 Gbit/s\)"
    broken oob=10.2.0.0/24 "is broken: on a,b,c, out-of-band traffic goes by eth0"
    broken no-warnings "is broken: on c, there is the warning odd-host"
    run -2 commpath check --require 'rails>2' report.json
    run -2 commpath check --require '' report.json
}
