#!/usr/bin/env bats
# The commpath command, on a saved report.
# shellcheck disable=SC2154 # bats sets stderr
# shellcheck source=test/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$SAMPLES/version-1.json" report.json
}

# refused PATTERN COMMAND...
refused() {
    local pattern=$1
    shift
    run -2 --separate-stderr "$@"
    equal "$output" ""
    says "$stderr" "$pattern"
}

@test "a sample of each format version opens whole" {
    for sample in "$SAMPLES"/version-*.json; do
        commpath paths --json -o "$(jq -r '.[0] | keys_unsorted | join(",")' "${sample%.json}.paths")" \
            "$sample" | diff - "${sample%.json}.paths"
    done
}

@test "paths selects by rank or host, and by column" {
    equal "$(commpath paths -n --from 0 --to C -o to_rank,DEVICE,bytes report.json | xargs)" \
        "4 eth0 2000224 - eth0 $(paths '.plane == "oob" and .to_host == "c"' '.[0].bytes')"
    equal "$(commpath paths --json -f 0-1 -t 2 -o 'from_rank, weight' - <report.json | jq -c unique)" \
        '[{"from_rank":null,"weight":null},{"from_rank":0,"weight":0.5},{"from_rank":1,"weight":0.5}]'
}

@test "paths --json has every promised key" {
    equal "$(paths true '["plane", "from_host", "to_host", "from_rank", "to_rank", "pml", "transport",
        "device", "remote_device", "egress", "local_address", "remote_address", "local_port",
        "remote_port", "exclusivity", "latency", "bandwidth", "weight", "eager", "state", "bytes",
        "messages"] - (.[0] | keys)')" '[]'
}

@test "a report that was saved again by another tool reads the same" {
    commpath show -d peers report.json >expected
    sed 's/$/\r/' report.json >crlf
    { printf '\xef\xbb\xbf' && cat report.json; } >marked
    jq -S --tab . report.json >sorted
    jq -c '.extra = {"x": [1]}' report.json >compact
    for copy in crlf marked sorted compact; do
        commpath show -d peers "$copy" | diff - expected
    done
}

@test "bad input exits 2 and names the cause" {
    refused 'nothing.json: No such file' commpath show nothing.json
    refused 'Is a directory' commpath show .
    : >empty
    refused 'it is empty' commpath show empty
    head -c 900 report.json >cut-off
    refused 'cut off' commpath show cut-off
    echo '{"name": "x"}' >foreign
    refused 'not a report saved by' commpath show foreign
    jq '.version = 99' report.json >newer
    refused 'version 99.*use a newer one' commpath show newer
    jq '.flows[3][2] = 1000' report.json >damaged
    refused 'flows\[3\] names a rank or lane' commpath show damaged
    refused "'5' is neither a rank from 0 to 4" commpath paths --from 5 report.json
    refused "no column 'colour'" commpath paths -o colour report.json
    refused 'summary, ranks or peers' commpath show --detail all report.json
    refused 'usage: commpath show' commpath show
}

# bats test_tags=out-of-tree
@test "env can be evaluated twice" {
    local before=$OMPI_MCA_mca_base_component_path$PATH
    eval "$(commpath env)"
    equal "$OMPI_MCA_mca_base_component_path$PATH" "$before"
}

@test "huge, deep and swelling reports are refused under a memory cap" {
    local capped=(prlimit --as=300000000 timeout 20 commpath)
    [[ ! ${COMMPATH_SANITIZED-} ]] || capped=(commpath) # the sanitizer maps terabytes
    truncate -s 600M huge
    refused 'larger than the limit of 512 MiB' "${capped[@]}" show huge
    refused 'binary data' "${capped[@]}" show /dev/zero
    head -c 100000 /dev/zero | tr '\0' '[' >deep
    refused 'depth' "${capped[@]}" show deep
    { printf '[' && yes '{},' | head -n 8000000; } >swelling
    refused 'more values than' "${capped[@]}" show swelling
    jq '.groups[0].ranks = "0-2000000000"' report.json >ranges
    refused 'not absurdly large' "${capped[@]}" show ranges
}
