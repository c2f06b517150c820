#!/usr/bin/env bats
# The HTML page, in headless Chromium.
# shellcheck disable=SC2154 # bats sets stderr
# shellcheck source=test/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# browse SCRIPT: opens report.json's page, runs the script, and prints the text that it returns.
browse() {
    { commpath html report.json && echo "<script>document.body.textContent = (() => { $1 })()</script>"; } >page.html
    timeout 60 chromium --headless --no-sandbox --disable-gpu --user-data-dir="$PWD/profile" --dump-dom "file://$PWD/page.html" 2>/dev/null |
        sed -n '/<body>/,$p'
}

@test "findings come first, and a click on the map shows that pair" {
    make_cluster 2 a b c
    ip -n c link set eth1 down
    FAULTS=odd-host job a,b,c "$TRAFFIC" send:1:2:$MIB:3
    run -0 browse 'const map = byId("map"), box = map.getBoundingClientRect();
        map.dispatchEvent(new MouseEvent("click", {clientX: box.right - 20, clientY: box.top + MARGIN + 1.5 * cell}));
        byId("by-bytes").click();
        return ["findings", "pair", "legend"].map((id) => byId(id).innerText).join("|")'
    says "$(tr '\t' ' ' <<<"$output")" '<body>warning \[odd-host\] On c.*\|b → c tcp eth0 Path Sent tcp eth0 3.0 MiB c → b.*\|3.0 MiB'
}

@test "a hostile name is shown as text, and the page asks for nothing else" {
    jq '.hosts[0].name = "</script><img src=x onerror=alert(1)>"' "$SAMPLES/version-1.json" >report.json
    run -0 browse 'return [document.images.length, performance.getEntriesByType("resource").length, byId("from").value.length]'
    says "$output" '<body>0,0,37'
}

@test "the page of 1,024 hosts is drawn, and shows the odd one" {
    "$COMMPATH_BUILD/test/bench/collect" 1024 4 6 .
    run -0 browse 'showPair(341, 342); return byId("to").length + " " + byId("pair").innerText'
    says "$output" '<body>1024 node341 → node342 .*; or '
}
