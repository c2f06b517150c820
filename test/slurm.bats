#!/usr/bin/env bats
# Jobs started by srun.
# bats file_tags=debian
# shellcheck disable=SC2154 # bats sets stderr
# shellcheck source=test/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"
# shellcheck source=test/cluster/slurm.bash
. "$BATS_TEST_DIRNAME/cluster/slurm.bash"

start_slurm() {
    [[ $(cat /proc/self/setgroups) == allow ]] || skip "Slurm needs real root"
    slurm_start
}

@test "srun gives both reports, with no out-of-band to see" {
    make_cluster 2 a b c
    start_slurm
    OMPI_MCA_ompi_display_comm=mpi_init,MPI_Finalize OMPI_MCA_hook_commpath_json='job-%j.json' \
        run -0 --separate-stderr slurm_run -N 3 -n 6 "$TRAFFIC" all:$MIB:4 sleep:5:2
    says "$stderr" '^commpath: 6 ranks on 3 hosts at MPI_Init \(.*, srun\) .* at MPI_Finalize'
    says "$stderr" 'Out-of-band: none to see, as srun'
    mv job-1.0.json report.json
    SLACK=262144 agrees_with_kernel
}

@test "under srun, hosts that finish early or late are in the report and hold nobody up" {
    make_cluster 1 a b c
    start_slurm
    for late in 0 5; do
        OMPI_MCA_hook_commpath_json=report.json \
            run -0 slurm_run -N 3 --ntasks-per-node 2 "$TRAFFIC" ring:100:1 "sleep:$late:3"
        equal "$output $(bytes true)" "traffic: done $((6 * 114))"
    done
    OMPI_MCA_hook_commpath_display=mpi_init OMPI_MCA_hook_commpath_output=none \
        run -0 slurm_run -N 3 "$TRAFFIC"
    equal "$output" "traffic: done"
}

@test "under srun, a host that dies is not waited for without end" {
    make_cluster 1 a b c
    start_slurm
    # By then its daemon has gone too, and a question for it blocks the asker's.
    OMPI_MCA_hook_commpath_display=mpi_finalize run -137 slurm_run -N 3 "$TRAFFIC" kill:1 sleep:0:2
    says "$output" 'Not counted: some or all of what ranks? 1'
}

@test "under srun, require stops the job and names the host that would fall back to TCP" {
    make_cluster 1 a b c
    start_slurm
    # shellcheck disable=SC2016
    OMPI_MCA_hook_commpath_require=no-tcp,shared-memory stopped \
        "the rule 'no-tcp' is broken.*the rule 'shared-memory' is broken: on c, ranks send to ranks on the same host by tcp" \
        slurm_run -N 3 --ntasks-per-node 2 sh -c '[ "$SLURMD_NODENAME" != c ] || export OMPI_MCA_btl=tcp,self; exec "$0"' "$TRAFFIC"
}

@test "the probe runs under srun" {
    make_cluster 2 a b c d
    start_slurm
    run -0 slurm_run -N 4 --ntasks-per-node 2 commpath probe --json report.json
    equal "$(jq -c '.trials | [(map(.outcome) | unique), (map(.from) | unique)]' report.json)" '[["works"],[0,2,4,6]]'
}

# Debian's Open MPI 4.1 reaches Slurm's PMI-1 library through its component for Flux.
# bats test_tags=not-5
@test "a launcher without PMIx gets rank 0's own report, and the job runs as it would have" {
    make_cluster 1 a b
    start_slurm
    export OMPI_MCA_pmix=flux FLUX_JOB_ID=1 FLUX_JOB_SIZE=4 FLUX_JOB_NNODES=2 FLUX_PMI_LIBRARY_PATH=libpmi.so.0
    local job=(slurm_run --mpi=none -N 2 --ntasks-per-node 2 "$TRAFFIC" all:1000:1)
    local reason='ranks 1-3 cannot report, as the launcher speaks PMI and not PMIx'
    OMPI_MCA_ompi_display_comm=mpi_finalize OMPI_MCA_hook_commpath_json=report.json run -0 --separate-stderr "${job[@]}"
    equal "$output $(lines_with "$stderr" '^commpath:')" "traffic: done 1"
    says "$stderr" "^commpath: 4 ranks .*, srun\) .* Missing: $reason"
    says "$(commpath check report.json 2>&1)" "as far as is known, but $reason"
    equal "$(pair 0 3 .device,.remote_address,.bytes)" eth0,10.1.0.2,1014
    OMPI_MCA_hook_commpath_require=no-errors stopped "the rule 'no-errors' cannot be verified: $reason" "${job[@]}"
}
