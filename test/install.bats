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
    [[ ! -d /run/overlay ]] || umount --lazy /usr
    [[ ! -d /run/overlay/var ]] || umount --lazy /var/lib/dpkg
    cd / && rm -rf /run/overlay /run/nobody
}

@test "with no prefix, plain mpirun finds it with no noise; uninstalling undoes it all" {
    [[ $(cat /proc/self/setgroups) == allow ]] || skip "writing under /usr needs real root"
    make_cluster 1 a b
    unset OMPI_MCA_mca_base_component_path PMIX_MCA_mca_base_component_path
    overlay /usr
    configure_elsewhere "$BATS_TEST_DIRNAME/../configure"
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

configure_elsewhere() {
    # shellcheck disable=SC2046
    "$@" -q CFLAGS=-O0 $("$COMMPATH_BUILD/config.status" --config | grep -o -- "--with-ompi-src=[^ ']*")
}

# The main job, with no trace of the build under test.
runs_from() {
    unset OMPI_MCA_mca_base_component_path PMIX_MCA_mca_base_component_path
    [[ ! $1 ]] || eval "$("$1/bin/commpath" env)"
    make_cluster 2 a b
    job a:2,b:2 "$TRAFFIC" all:$MIB:2
    says "$stderr" '^commpath: 4 ranks on 2 hosts at MPI_Finalize'
}

@test "the release tarball builds and runs for a user who is not root" {
    [[ $(cat /proc/self/setgroups) == allow ]] || skip "changing user needs real root"
    make -s -C "$COMMPATH_BUILD" dist-gzip >/dev/null
    local home=/run/nobody nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups env HOME=/run/nobody)
    install -d -o 65534 "$home"
    tar -xf "$COMMPATH_BUILD"/commpath-*.tar.gz -C "$home" --strip-components 1
    chown -R 65534 "$home"
    cd "$home"
    configure_elsewhere "${nobody[@]}" ./configure --prefix="$home/prefix"
    "${nobody[@]}" make -s -j2 install >/dev/null 2>&1
    runs_from "$home/prefix"
    cp "$TRAFFIC" .
    run -0 on a "${nobody[@]}" TMPDIR="$home" timeout 60 mpirun --oversubscribe -n 2 --mca ompi_display_comm mpi_init ./traffic
    says "$output" '^commpath: 2 ranks on 1 host'
    "${nobody[@]}" make -s uninstall >/dev/null
    equal "$(find prefix -type f)" ""
}

# bats test_tags=not-5
@test "a clone builds and runs" {
    git -c safe.directory='*' clone -q "file://$(realpath "$BATS_TEST_DIRNAME/..")" clone
    cd clone
    ./autogen.sh >/dev/null 2>&1
    configure_elsewhere ./configure --prefix="$PWD/prefix"
    make -s -j2 install >/dev/null 2>&1
    runs_from "$PWD/prefix"
}

@test "the Debian package serves plain mpirun, and leaves nothing when removed" {
    [[ $(cat /proc/self/setgroups) == allow ]] || skip "installing a package needs real root"
    DEB_BUILD_OPTIONS='noopt parallel=2' "$BATS_TEST_DIRNAME/../contrib/make-deb" "$PWD"
    overlay /usr /var/lib/dpkg
    find /usr/lib/*/pmix2/share -type f -exec md5sum {} + >sums
    dpkg --log=/dev/null -i commpath_*.deb
    PATH=/usr/sbin:/usr/bin runs_from ""
    dpkg --log=/dev/null --purge commpath
    md5sum --check --quiet sums
    [[ ! -e /usr/bin/commpath ]]
}
