#!/usr/bin/env bats
# Installing, as a user would.
# bats file_tags=debian
# shellcheck disable=SC2154 # bats sets stderr
# shellcheck source=test/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# Changes under these folders are thrown away with the namespace.
overlay() {
    local folder
    for folder in "$@"; do
        mkdir -p "/run/overlay$folder"/{upper,work}
        mount -t overlay overlay "$folder" \
            -o "lowerdir=$folder,upperdir=/run/overlay$folder/upper,workdir=/run/overlay$folder/work"
    done
}

teardown() {
    [[ ! -d /run/overlay ]] || { umount --lazy /usr && rm -rf /run/overlay; }
}

@test "with no prefix, plain mpirun finds it with no noise; uninstalling undoes it all" {
    [[ $(cat /proc/self/setgroups) == allow ]] || skip "writing under /usr needs real root"
    make_cluster 1 a b
    unset OMPI_MCA_mca_base_component_path PMIX_MCA_mca_base_component_path
    overlay /usr
    # shellcheck disable=SC2046
    "$BATS_TEST_DIRNAME/../configure" -q CFLAGS=-O0 $("$COMMPATH_BUILD/config.status" --config | grep -o -- "--with-ompi-src=[^ ']*")
    find /usr/lib/*/pmix2/share -type f -exec md5sum {} + >sums
    make -s -j2 install >/dev/null 2>&1
    job a:2,b:2 "$TRAFFIC" ring:8:1
    equal "$(/usr/local/bin/commpath show report.json)" "$stderr"
    make -s uninstall >/dev/null
    md5sum --check --quiet sums
    equal "$(find /run/overlay/usr/upper -type f -name '*commpath*')" ""
}

@test "configure says plainly when headers are missing" {
    ((OMPI_MAJOR >= 5)) || mount -t tmpfs none "$(mpicc --showme:incdirs | cut -d' ' -f1)/openmpi/opal/mca/btl"
    run -1 "$BATS_TEST_DIRNAME/../configure"
    ((OMPI_MAJOR >= 5)) || umount "$(mpicc --showme:incdirs | cut -d' ' -f1)/openmpi/opal/mca/btl"
    says "$output" "internal headers do not compile.*give --with-ompi-src=PATH"
}
