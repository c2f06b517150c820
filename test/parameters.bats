#!/usr/bin/env bats
# The ways to ask for a report, and where it goes.
# shellcheck disable=SC2154 # bats sets stderr
# shellcheck source=test/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# reports MPIRUN_ARGUMENTS...: the phases that were reported on standard error.
reports() {
    launch a,b "$@" "$TRAFFIC" ring:8:1 2>stderr >stdout
    sed -n 's/^\x00*commpath: .* at \(MPI_[A-Za-z]*\) .*/\1/p' stderr | xargs
}

@test "ompi_display_comm takes any letter case and spacing, and replaces the stock table" {
    make_cluster 1 a b
    equal "$(reports --mca ompi_display_comm MPI_Finalize)" MPI_Finalize
    equal "$(cat stdout)" "traffic: done"
    equal "$(grep -ci 'connection summary' stderr)" 0
    equal "$(reports --mca ompi_display_comm 'MPI_INIT, mpi_finalize')" "MPI_Init MPI_Finalize"
    equal "$(reports --mca hook_commpath_display ' mpi_init ')" MPI_Init
    equal "$(reports)$(cat stderr)" ""
}

@test "excluding the component brings back whatever Open MPI does alone" {
    make_cluster 1 a b
    equal "$(reports --mca ompi_display_comm mpi_init --mca hook ^commpath)" ""
    equal "$(grep -c 'Connection summary' stdout)" $((OMPI_MAJOR >= 5))
}

@test "a parameter file asks for the report, and is named as a setting's source" {
    make_cluster 2 a b
    mkdir .openmpi
    printf 'ompi_display_comm = MPI_Finalize\r\nbtl_tcp_if_include = eth1\n' >.openmpi/mca-params.conf
    equal "$(reports)" MPI_Finalize
    says "$(cat stderr)" "left out by btl_tcp_if_include=eth1 \(from $HOME/.openmpi/mca-params.conf\)"
}

@test "a bad value gives one message that names the valid ones, and the job runs on" {
    make_cluster 1 a b
    equal "$(reports --mca hook_commpath_display always)" ""
    equal "$(cat stderr)" \
        "commpath: ignoring 'always' in hook_commpath_display, which takes mpi_init, mpi_finalize or both"
    equal "$(reports --mca ompi_display_comm always)$(cat stdout)" "traffic: done"
    equal "$(grep -c 'mpi_init.*mpi_finalize' stderr)" 1
    equal "$(reports --mca ompi_display_comm mpi_init --mca hook_commpath_detail all)" MPI_Init
    equal "$(grep -c "ignoring 'all' .* summary, ranks or peers" stderr)" 1
}

@test "the text goes where it is sent" {
    make_cluster 1 a b
    local both=(--mca hook_commpath_display both)
    equal "$(reports "${both[@]}" --mca hook_commpath_output STDOUT)$(grep -c ^commpath: stdout)" 2
    equal "$(reports "${both[@]}" --mca hook_commpath_output none)$(cat stdout)" "traffic: done"
    equal "$(reports "${both[@]}" --mca hook_commpath_output 'text-%j')$(grep -c ^commpath: text-a-*)" 2
}

@test "a saved report alone prints nothing, and is there from init on" {
    make_cluster 1 a b
    run -0 launch a,b --mca hook_commpath_json report.json "$TRAFFIC" 'run:cp report.json early.json'
    equal "$output $(jq -r .job.phase early.json report.json | xargs)" "traffic: done init finalize"
}

@test "commpath show prints what the job printed, at every detail" {
    FAULTS=odd-host
    make_cluster 2 a b c
    ip -n c link set eth1 down
    for detail in summary ranks peers; do
        job a:2,b:2,c --mca hook_commpath_detail "$detail" "$TRAFFIC" all:1000:1
        equal "$(commpath show --detail "$detail" report.json)" "$stderr"
    done
    says "$stderr" "FROM . TO 1 2 3 1 a \. A B .* A: tcp eth0 \+ tcp eth1 B: tcp eth0 "
    says "$stderr" " 4 c [0-9]+ [-0-9,]+ 10[0-9]{2} tcp eth0 4.0 KiB"
    equal "$(commpath show report.json | awk 'length > 100')" ""
}

@test "ompi_info explains the everyday parameters" {
    run -0 ompi_info --param hook commpath
    for name in display detail output json; do
        says "$output" "parameter \"hook_commpath_$name\" \(current value"
    done
    says "$output" 'mpi_finalize \(with the bytes really sent\)'
}

# bats test_tags=out-of-tree
@test "a Fortran program gets the report" {
    make_cluster 1 a b
    mpifort -o ring "$BATS_TEST_DIRNAME/programs/ring.f90"
    job a,b ./ring
    equal "$(pair 0 1 .bytes)" 414
}

# bats test_tags=debian
@test "an mpi4py program gets the report" {
    make_cluster 1 a b
    job a,b /usr/bin/python3 -c 'from mpi4py import MPI; MPI.COMM_WORLD.Bcast(bytearray(40000))'
    near "$(pair 0 1 .bytes)" 40000 1
}
