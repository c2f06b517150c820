#!/usr/bin/env bats
# The job comes to no harm.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # ranks expand these; bats sets stderr
# shellcheck source=test/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "behind a firewall the report is whole and the job ends" {
    make_cluster 2 a b
    firewall a tcp dport 1024-1100 drop
    firewall b tcp dport 1024-1100 drop
    DISPLAY_AT=mpi_init,mpi_finalize job a:2,b:2 "$TRAFFIC"
    says "$stderr" 'at MPI_Init .* tcp eth0 .* tcp eth1 .* at MPI_Finalize '
    equal "$(pair 0 3 .device,.state)" "eth0,planned eth1,planned"
}

# on_for RANK: a three-rank job in which only that rank is asked for a report.
on_for() {
    run -0 launch a,b:2 --mca hook_commpath_timeout 1 sh -c \
        "[ \$PMIX_RANK != $1 ] || export OMPI_MCA_ompi_display_comm=mpi_finalize; exec $TRAFFIC ring:8:1"
}

@test "with the option on for one rank only, the job ends and says who is missing" {
    make_cluster 1 a b
    on_for 0
    says "$output" 'Missing: ranks 1-2 \(all on b\) did not report'
    on_for 2
    says "$output" 'Missing: ranks 0-1 .*did not report'
}

# bats test_tags=out-of-tree
@test "with the component missing on one host, the job ends and says so" {
    make_cluster 1 a b c
    boot b "mount -t tmpfs none '$COMMPATH_PREFIX/lib/commpath'"
    job a:2,b:2,c:2 --mca hook_commpath_timeout 1 "$TRAFFIC" ring:100:1
    says "$stderr" 'Missing: ranks 2-3 \(all on b\) did not report'
    equal "$(pair 4 5 .state)" used
}

@test "a send from an MPI_COMM_SELF callback is waited for and counted" {
    make_cluster 1 a b
    job a,b "$TRAFFIC" last:0:1:1000
    equal "$(pair 0 1 .bytes)" 1014
}

@test "a send left for MPI_Finalize to finish still finishes" {
    make_cluster 1 a b
    job a:2,b "$TRAFFIC" leave:0:2:$((8 * MIB)) leave:1:2:$((8 * MIB))
    says "$output" 'traffic: done'
}

@test "a rank that is far later than every timeout is still in the report" {
    make_cluster 1 a b
    job a:2,b:2 --mca hook_commpath_timeout 1 "$TRAFFIC" send:3:0:100:1 sleep:3:15
    equal "$(pair 3 0 .bytes) $(jq -c '[.job.missing, .job.uncounted]' report.json)" '114 ["",""]'
}

# bats test_tags=out-of-tree
@test "a component built for another Open MPI says so once, and only if asked" {
    [[ ${COMMPATH_FOREIGN-} ]] || skip "COMMPATH_FOREIGN names no folder with such a component"
    make_cluster 1 a b
    use_foreign_component
    run -0 --separate-stderr launch a:2,b:2 --mca hook_commpath_display mpi_init "$TRAFFIC" ring:8:1
    equal "$(wc -l <<<"$stderr")" 1
    says "$stderr" '^commpath: no report: it was built for Open MPI .*, and this job runs'
    run -0 launch a:2,b:2 "$TRAFFIC" ring:8:1
    equal "$output" "traffic: done"
}

saving_fails_with() {
    run -0 --separate-stderr launch a:2 --mca hook_commpath_json out/report.json "$TRAFFIC" ring:8:1
    equal "$output" "traffic: done"
    equal "$stderr" "commpath: cannot write the report to $PWD/out/report.json: $1"
}

@test "a missing, read-only or full folder costs one message and no file" {
    make_cluster 1 a
    saving_fails_with "No such file or directory"
    mkdir out
    mount -t tmpfs -o size=8k none out
    echo earlier >out/report.json
    head -c 4096 /dev/zero >out/filler
    saving_fails_with "No space left on device"
    mount -o remount,ro out
    saving_fails_with "Read-only file system"
    equal "$(cat out/report.json) $(ls -A out)" $'earlier filler\nreport.json'
    umount out
}

@test "a limit on file size, or a reader that has left, does not kill the job" {
    make_cluster 1 a b
    run -0 launch a,b --mca btl tcp,self --mca hook_commpath_json report.json prlimit --fsize=1000 "$TRAFFIC"
    says "$output" 'cannot write the report .* File too large'
    equal "$(ls -A)" ''
    exec {closed}> >(true)
    wait $!
    OMPI_MCA_hook_commpath_display=mpi_init on a timeout -k 2 60 env --default-signal=PIPE "$TRAFFIC" 2>&"$closed"
}

@test "a program that changes folder gets its files where it started" {
    make_cluster 1 a b
    mkdir step
    echo "the program's own" >step/report.json
    job a,b --mca hook_commpath_output report.txt "$TRAFFIC" cd:step
    equal "$(jq -r .job.phase report.json) $(grep -c MPI_Finalize report.txt)" "finalize 1"
    equal "$(cat step/*)" "the program's own"
}

@test "after an abort or a kill, the status is the usual one and the saved report is whole" {
    make_cluster 1 a b
    for ending in abort:1 kill:1; do
        run launch a,b "$TRAFFIC" "$ending" sleep:0:30
        local usual=$status
        ((usual != 0 && usual != 124))
        rm -f report.json
        run "-$usual" launch a,b --mca hook_commpath_json report.json "$TRAFFIC" "$ending" sleep:0:30
        equal "$(jq -r .job.phase report.json) $(pair 0 1 .device,.state)" "init eth0,planned"
    done
}

@test "four threads sending are counted exactly" {
    make_cluster 1 a b
    job a:2,b "$TRAFFIC" threads:0:1:8:20000 threads:0:2:8:5000
    equal "$(pair 0 1 .messages,.bytes) $(pair 0 2 .messages,.bytes)" "80000,1760000 20000,440000"
}

connections_opened() {
    for host in "${CLUSTER_HOSTS[@]}"; do
        on "$host" awk '$1 == "Tcp:" && $6 + 0 { print $6 }' /proc/net/snmp
    done | awk '{ sum += $1 } END { print sum }'
}

@test "the report opens no connection" {
    make_cluster 2 a b c
    launch a:2,b:2,c:2 "$TRAFFIC" send:0:2:8:1
    local without
    without=$(connections_opened)
    DISPLAY_AT=mpi_init,mpi_finalize job a:2,b:2,c:2 "$TRAFFIC" send:0:2:8:1
    equal "$(connections_opened)" $((2 * without))
}

# bats test_tags=out-of-tree
@test "off, nothing is wrapped or started; on, the same probe sees the wrappers" {
    make_cluster 1 a
    run -0 launch a:2 "$COMMPATH_BUILD/test/wrapped"
    equal "$output" "0 wrapped, $(launch a:2 --mca hook ^commpath "$COMMPATH_BUILD/test/wrapped" | cut -d' ' -f3-)"
    job a:2 "$COMMPATH_BUILD/test/wrapped"
    says "$output" '^[1-9][0-9]* wrapped'
}

# bats test_tags=out-of-tree
@test "the component exports one symbol and links nothing new" {
    local library
    library=$(echo "$COMMPATH_PREFIX"/lib/commpath/*/mca_hook_commpath.so)
    equal "$(nm -D --defined-only "$library" | cut -d' ' -f3)" mca_hook_commpath_component
    equal "$(objdump -p "$library" | awk '$1 == "NEEDED" && !/lib(mpi|c|dl|pthread|asan|ubsan)\.so/')" ""
}

@test "without MPI_Finalize's barrier the report is still whole" {
    make_cluster 1 a b
    job a:2,b:2 --mca async_mpi_finalize 1 "$TRAFFIC" ring:100:1 sleep:0:2
    equal "$(bytes '.plane == "mpi"')" $((4 * 114))
}
