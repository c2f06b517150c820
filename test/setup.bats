#!/usr/bin/env bats
# commpath env and doctor, completion, and the manual.
# bats file_tags=out-of-tree
# shellcheck disable=SC2154 # bats sets stderr
# shellcheck source=test/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

TOP=$BATS_TEST_DIRNAME/..
BUILDS=$COMMPATH_PREFIX/lib/commpath

teardown() {
    ! mountpoint -q "$BUILDS" || umount "$BUILDS"
}

# An mpirun on PATH that claims that version.
other_open_mpi() {
    mkdir -p other
    printf '#!/bin/sh\necho "Open MPI v%s"\n' "$1" | tee other/mpirun >other/ompi_info
    chmod +x other/*
}

@test "env picks the build for the mpirun on PATH, and drops another's path" {
    cp -r "$BUILDS" builds
    mkdir builds/old
    printf '%s\n' 3.1.4 "$PWD/other" libmpi.so "$BUILDS/old" "$PWD/other" >builds/old/built-for
    mount --bind builds "$BUILDS"
    local ours=$OMPI_MCA_mca_base_component_path
    other_open_mpi 3.1.6
    eval "$(PATH=$PWD/other:$PATH commpath env)"
    equal "$OMPI_MCA_mca_base_component_path" "$PWD/other:$BUILDS/old:$HOME/.openmpi/components"
    eval "$(commpath env)"
    equal "${OMPI_MCA_mca_base_component_path%:*}" "${ours%:*}"
    other_open_mpi 4.0.1
    PATH=$PWD/other:$PATH run -2 commpath env
    says "$output" 'wrong version: .*other/mpirun is Open MPI 4.0.1, but commpath was built for Open MPI 3.1.4'
}

@test "env's csh and module forms load the component" {
    make_cluster 1 a
    unset OMPI_MCA_mca_base_component_path PMIX_MCA_mca_base_component_path
    commpath env --module >commpath.module
    # shellcheck disable=SC2016
    run -0 on a tcsh -fc 'eval "`commpath env --csh`"; commpath doctor'
    # shellcheck disable=SC2016
    run -0 on a bash -c 'eval "$(modulecmd bash load ./commpath.module)"; commpath doctor'
}

@test "doctor proves that the component loads on each host" {
    make_cluster 1 a b
    run -0 on a commpath doctor --host a,b
    says "$output" '^a: loads \(Open MPI .*\) b: loads '
}

@test "doctor names a host that lacks it, a hidden path, and a host that cannot be reached" {
    make_cluster 1 a b
    boot b "mount -t tmpfs none $BUILDS"
    run -1 on a commpath doctor --host a,b
    says "$output" '^a: loads .* b: not installed on this host'
    run -1 on a commpath doctor --host nowhere
    says "$output" 'nowhere: mpirun could not start a rank there'
    run -1 on a env -u OMPI_MCA_mca_base_component_path commpath doctor
    says "$output" 'hidden: .*commpath env'
    OMPI_MCA_hook=^commpath run -1 on a commpath doctor
    says "$output" "the setting 'hook'"
}

@test "doctor names a host whose component is for another version" {
    [[ ${COMMPATH_FOREIGN-} ]] || skip "COMMPATH_FOREIGN names no folder with such a component"
    make_cluster 1 a b
    boot b "mount --bind $COMMPATH_FOREIGN/mca_hook_commpath.so $(echo "$BUILDS"/*/mca_hook_commpath.so)"
    run -1 on a commpath doctor --host b
    says "$output" 'b: wrong version: it was built for'
}

@test "completion offers the subcommands and their options" {
    # shellcheck source=contrib/completion/commpath
    . "$TOP/contrib/completion/commpath"
    COMP_WORDS=(commpath f) COMP_CWORD=1
    _commpath commpath f commpath
    equal "${COMPREPLY[*]}" "fix filter"
    COMP_WORDS=(commpath filter --w) COMP_CWORD=2
    _commpath commpath --w filter
    equal "${COMPREPLY[*]}" --wireshark
}

@test "the manual covers every subcommand, parameter and finding" {
    local name
    for name in $(commpath --help | sed -n 's/^  \([a-z]*\)  .*/\1/p'); do
        grep -q "^## $name\$" "$TOP/docs/command.md"
        grep -q "^\.B[RI] $name " "$TOP/docs/man/commpath.1"
        says "$(commpath "$name" --help)" 'Example'
    done
    for name in $(ompi_info --parsable --param hook commpath --level 9 | grep -o "hook_commpath_[a-z_]*" | sort -u); do
        grep -q "\`$name\`" "$TOP/docs/parameters.md"
        grep -q "$name" "$TOP/docs/man/mca_hook_commpath.7"
    done
    for name in "$TOP"/opal/mca/common/commpath/findings/checks/*.c; do
        grep -q "^### $(basename "$name" .c | tr _ -)\$" "$TOP/docs/findings.md"
    done
    equal "$(man --warnings -l "$TOP"/docs/man/* 2>&1 >/dev/null)" ""
}

@test "the manual's examples print what it shows" {
    local line
    cd "$TOP/docs/examples"
    awk '/^```/ { inside = $0 == "```console"; next } inside' ../questions.md >"$BATS_TEST_TMPDIR/shown"
    grep '^\$ ' "$BATS_TEST_TMPDIR/shown" | while read -r line; do
        echo "$line"
        bash -c "${line#$ }" 2>&1 || true
    done | diff "$BATS_TEST_TMPDIR/shown" -
}
