#!/usr/bin/env bats
# why, diff and the forms of output, on the reports of real jobs.
# shellcheck disable=SC2154,SC2030,SC2031 # bats sets stderr, and each test is a subshell
# shellcheck source=test/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "why tells a pair's story under ob1, by rank or by host" {
    make_cluster 3 a b
    job a:2,b:2 --mca btl_tcp_if_exclude lo,eth2 --mca btl_tcp_bandwidth_eth0 30000 "$TRAFFIC" send:0:2:$MIB:4
    run -0 commpath why report.json 0 2
    says "$output" 'Rank 2 is process [0-9]+ on b.* out-of-band address is 10\..*pml ob1 won.*Rank 2 offers .*tcp eth1 10.2.0.2'
    says "$output" 'tcp eth2 lost: left out by btl_tcp_if_exclude=lo,eth2 \(from the command line\)'
    says "$output" 'split over tcp eth0 \(75%\) and tcp eth1 \(25%\).* From 0 to 2: 3.0 MiB in [0-9]+ transfers on tcp eth0; 1.0 MiB'
    equal "$(commpath why report.json A b)" "$output"
    says "$(commpath why report.json a a)" "tcp, on the same host lost: exclusivity 100 is below $SHARED_MEMORY"
    run -2 commpath why report.json 0 4
    says "$output" 'neither a rank from 0 to 3'
}

@test "why ends with ibtracert on InfiniBand" {
    make_cluster 1 a b
    add_nic a ib0 1 10.2.0.1/24
    add_nic b ib0 1 10.2.0.2/24
    fake_infiniband a 12
    fake_infiniband b 300
    FAULTS=rdma-unused job a,b --mca btl_tcp_if_include ib0 "$TRAFFIC"
    equal "$(commpath why report.json 0 1 | tail -n 1 | xargs)" 'ibtracert -C mlx4_0 -P 1 12 300'
}

# answers_under PML MPIRUN_ARGUMENTS...
answers_under() {
    local pml=$1
    shift
    make_cluster 1 a b c d
    job a,b "$@" "$TRAFFIC" send:0:1:$MIB:3
    mv report.json old.json
    LAUNCH_FROM=c job c,d "$@" "$TRAFFIC" send:0:1:$MIB:3
    equal "$(commpath diff old.json report.json)" ""
    says "$(commpath why report.json c d)" "pml $pml won.* tcp[^ ]* eth0 won.* From 0 to 1: 3.0 MiB"
    says "$(commpath html report.json)" '"way": "tcp[^"]* eth0"'
    job a,b "$TRAFFIC"
    if [[ $pml != ob1 ]]; then
        run -1 commpath diff --csv old.json report.json
        says "$output" "^what,old,new pml,$pml,ob1 "
    fi
}

@test "alike hosts compare equal, and every question is answered, under ob1" {
    answers_under ob1
}

@test "the same under UCX" {
    answers_under ucx "${UCX[@]}"
}

# bats test_tags=libfabric
@test "the same under libfabric" {
    answers_under cm "${OFI[@]}"
}

@test "diff names a lost link, a setting, a speed, a version and a shift of the bytes" {
    make_cluster 2 a b c
    job a,b,c "$TRAFFIC" all:$MIB:2
    mv report.json old.json
    ip -n c link set eth1 down
    FAULTS=odd-host job a,b,c --mca btl_tcp_links 1 "$TRAFFIC" all:$MIB:2
    jq '.profiles[].version = "9.9.9" | .kinds[1].devices[0].speed = 1000' report.json >new.json
    run -1 commpath diff old.json new.json
    says "$output" 'weight of tcp eth0 between hosts 50% 50% \(a,b\), 100%'
    equal "$(commpath diff --json old.json new.json | jq -c 'map(select(.what | test("speed|finding|setting|share.*eth1|MPI")).new)')" \
        '["9.9.9","1 Gbit/s (c), 10 Gbit/s (a,b)","17%","1","warning (c)"]'
}

@test "hostile names stay inert text in every output" {
    make_cluster 2 a b
    ip -n b link set eth1 mtu 1400
    FAULTS=mtu-mismatch job a,b "$TRAFFIC" all:$MIB:1
    mv report.json plain.json
    jq '.hosts[0].name = "=cmd|\"<img>\u001b[31m" | walk(if . == "eth1" then "$(id)\u0027</script>\u009b" else . end)' plain.json >report.json
    local command
    for command in "show -d peers" paths "paths --csv" check "check --csv" fix "fix --file" "fix --exports" filter \
        "diff plain.json" html; do
        # shellcheck disable=SC2086
        commpath $command report.json >out 2>&1 || (($? == 1))
        run -1 grep -P '\x1b|\x{9b}' out
    done
    equal "$(grep -c '</script>\|<img' out)" 2
    commpath why report.json 0 1 | grep -qF '"<img>\x1b[31m'
    equal "$(commpath paths --csv -n -o from_host report.json | head -n 1)" '"'\''=cmd|""<img>\x1b[31m"'
    eval "set -- $(commpath fix report.json)"
    # shellcheck disable=SC2016
    [[ $3 == *'$(id)'\'* ]]
}

@test "an interface whose name is not UTF-8 is saved as valid JSON" {
    make_cluster 1 a b
    add_nic a $'e\xff"<' 1 10.2.0.1/24
    add_nic b $'e\xff"<' 1 10.2.0.2/24
    job a,b "$TRAFFIC" all:$MIB:1
    says "$stderr" 'e\\xff"<'
    iconv -f utf-8 -t utf-8 report.json >/dev/null
}

@test "colour only on a terminal, silence on a closed pipe, and a suggestion for a typing slip" {
    cp "$SAMPLES/version-1.json" report.json
    export TERM=xterm
    script -qec 'commpath check report.json' /dev/null | grep -q $'\e'
    run -0 env NO_COLOR=1 script -qec 'commpath check report.json' /dev/null
    [[ $output != *$'\e'* && $(commpath check report.json) != *$'\e'* ]]
    equal "$( (commpath html report.json | true) 2>&1)" ""
    run -2 commpath chekc report.json
    says "$output" "did you mean 'check'"
}
