#!/usr/bin/env bats
# What it takes to leave commpath on for every job.
# shellcheck disable=SC2154,SC2030,SC2031 # bats sets stderr, and each test is a subshell
# shellcheck source=test/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# bats test_tags=debian
@test "the counters have no race" {
    setarch -R "$COMMPATH_BUILD/test/counting-tsan" 3000 20000 4
}

# starved RANK N: the job completes although that allocation fails. If there was one, `mark` exists.
starved() {
    rm -f mark report.json
    run -0 launch a:2,b:1 --mca ompi_display_comm mpi_init,mpi_finalize --mca hook_commpath_json report.json \
        --mca hook_commpath_timeout 1 -x "STARVE_RANK=$1" -x "STARVE_AT=$2" -x "STARVE_MARK=$PWD/mark" \
        -x "LD_PRELOAD=$COMMPATH_BUILD/test/starve.so" "$TRAFFIC" all:100000:1
    says "$output" 'traffic: done'
    [[ ! -e report.json ]] || commpath show report.json >/dev/null
}

# STARVE_STEP=1 fails every allocation in turn.
@test "the job completes whichever allocation fails, in the collector, a leader or another rank" {
    make_cluster 1 a b
    local rank at step steps=(97 13 53) # each has its own number of allocations
    for rank in 0 1 2; do
        step=${STARVE_STEP:-${steps[rank]}}
        for ((at = 1 + rank; ; at += step)); do
            echo "rank $rank, allocation $at"
            starved "$rank" "$at"
            [[ -e mark ]] || break
        done
        ((at > 100))
    done
}

@test "a rank that stops answering at init holds the others no longer than it would have" {
    make_cluster 1 a b
    boot b 'export OMPI_MCA_hook=^commpath'
    LAUNCH_SECONDS=20 run -137 launch a:2,b --mca hook_commpath_json report.json \
        --mca hook_commpath_timeout 100 "$TRAFFIC" kill:2
}

# bats test_tags=not-3,not-4
@test "under ULFM, a host's leader that has died is not waited for" {
    make_cluster 1 a b
    start_job a:2,b:2 --with-ft ulfm --mca ompi_display_comm mpi_finalize "$TRAFFIC" ring:100:1 sleep:2:1 kill:2
    eventually grep -q 'at MPI_Finalize' job.log
    stop_job # Open MPI's own fence often hangs after a failure
    equal "$(jq -r '.job | "\(.phase) \(.uncounted)"' report.json) $(bytes '.from_rank == 0')" "finalize 2-3 114"
}

@test "many jobs that write to one folder lose and mix nothing" {
    make_cluster 1 a b c d
    local host size launched=()
    for host in a b c d; do
        for size in 1 2; do
            LAUNCH_FROM=$host launch "$host:$size" --mca hook_commpath_json 'job-%j.json' \
                --mca hook_commpath_display mpi_finalize --mca hook_commpath_output latest.txt \
                --mca orte_tmpdir_base "$CLUSTER_DIR/host.$host/$size" "$TRAFFIC" 3>&- &
            launched+=($!)
        done
    done
    wait "${launched[@]}"
    equal "$(jq -r '"\(.hosts[0].name)\(.job.size) \(.job.phase)"' job-*.json | sort | xargs)" \
        "$(printf '%s finalize\n' {a,b,c,d}{1,2} | xargs)"
    equal "$(grep -c '^commpath:' latest.txt) $(find . -name '.commpath*' | wc -l)" "1 0"
}

@test "a saved report holds no secret" {
    make_cluster 1 a b
    export OMPI_MCA_btl_ofi_auth_key=hush1 FI_PSM2_UUID=hush2 UCX_TOKEN=hush3 API_KEY=hush4
    job a,b --mca orte_precondition_transports 0123456789abcdef-0123456789abcdef \
        -x API_KEY -x FI_PSM2_UUID -x UCX_TOKEN "$TRAFFIC"
    run -1 grep -E 'hush|0123456789abcdef' report.json
}

# same_on_and_off FILTER HOSTS PROGRAM...
same_on_and_off() {
    local filter=$1 hosts=$2 off
    shift 2
    off=$(launch "$hosts" "$@" 2>&1 | sed -nE "$filter")
    job "$hosts" "$@"
    (($(wc -l <<<"$off") > 3 && $(bytes '.plane == "mpi"') > 100000))
    equal "$(sed -nE "$filter" <<<"$output"$'\n'"$stderr")" "$off"
}

# bats test_tags=debian,foreign-program
@test "LAMMPS gives the same results with the report on" {
    make_cluster 2 a b
    printf '%s\n' 'units lj' 'lattice fcc 0.8442' 'region box block 0 8 0 8 0 8' 'create_box 1 box' \
        'create_atoms 1 box' 'mass 1 1.0' 'velocity all create 3.0 87287 loop geom' 'pair_style lj/cut 2.5' \
        'pair_coeff 1 1 1.0 1.0 2.5' 'fix 1 all nve' 'thermo 10' 'run 50' >melt
    same_on_and_off '/^ +[0-9]+ +[0-9.]+ +-[0-9.]+ /p' a:2,b:2 lmp -in melt
}

# bats test_tags=debian,foreign-program
@test "NetPIPE's integrity check passes alike with the report on" {
    make_cluster 2 a b
    same_on_and_off '/Integrity check/p' a,b NPopenmpi -i -n 5 -u 1000000
}
