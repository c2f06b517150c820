#!/usr/bin/env bats
# commpath filter, against real captures.
# shellcheck disable=SC2154 # bats sets stderr
# shellcheck source=test/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# The captured packets that a filter matches, one to a line.
by_pcap() {
    tcpdump -n -tt -S -r all.pcap "$1" 2>/dev/null | sort
}

# splits_exactly HOSTS MPIRUN_ARGUMENTS...: on one network, each packet is MPI's or out-of-band.
splits_exactly() {
    local hosts=$1 capture mpi oob
    shift
    dumpcap -q -P -B 64 -s 128 -i sw0 -f tcp -w all.pcap 2>capture.log 3>&- &
    capture=$!
    eventually grep -q '^File' capture.log
    start_job "$hosts" "$@" "$TRAFFIC" all:200000:2 "run:cp report.json running.json"
    wait "$JOB"
    sleep 1
    kill -TERM "$capture"
    wait "$capture"
    equal "$(jq -r .job.phase running.json)" init
    mpi=$(commpath filter running.json)
    oob=$(commpath filter --oob running.json)
    (($(by_pcap "$mpi" | wc -l) > 50 && $(by_pcap "$oob" | wc -l) > 20))
    equal "$(by_pcap "($mpi) and ($oob)")" ""
    equal "$(by_pcap "not (($mpi) or ($oob))")" ""
    equal "$(tshark -r all.pcap -Y "$(commpath filter --wireshark running.json)" 2>/dev/null | wc -l)" \
        "$(by_pcap "$mpi" | wc -l)"
}

@test "the two filters split a job's packets exactly" {
    make_cluster 1 a b c
    splits_exactly a:2,b:2,c:1
    equal "$(commpath filter --ports report.json)" 1024-1025
}

@test "the same under UCX, with mpirun on a host that has no rank" {
    make_cluster 1 login a b
    splits_exactly a:2,b:2 "${UCX[@]}"
}

# bats test_tags=libfabric
@test "the same under libfabric" {
    make_cluster 1 a b
    splits_exactly a:2,b:2 "${OFI[@]}"
}

@test "with too many addresses and ports, the filter widens and still takes all of MPI's packets" {
    make_cluster 1 a b c
    splits_exactly a:2,b:2,c:1
    local exact wide
    exact=$(by_pcap "$(commpath filter running.json)")
    jq '.groups[0].listeners[0] += "," + ([range(2000; 2200; 2)] | join(","))' running.json >wide.json
    run -0 --separate-stderr commpath filter wide.json
    wide=$output
    says "$wide" 'net 10.1.0.0/30\) and \(src portrange 1024-2198\)'
    says "$stderr" 'whole subnets and port ranges'
    equal "$(by_pcap "$wide")" "$exact"
    tshark -r all.pcap -Y "$(commpath filter --wireshark wide.json)" >/dev/null
}

@test "a job with no such traffic gets a filter that matches nothing" {
    make_cluster 1 a
    job a:2 "$TRAFFIC"
    run -0 --separate-stderr commpath filter --oob report.json
    says "$stderr" 'no out-of-band traffic'
    tcpdump -d -y EN10MB "$output"
}
