# shellcheck shell=bash
# What contrib/try, contrib/check and .ci/run share: getting packages, and building into build/.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export PATH=$PATH:/usr/sbin:/sbin

# shellcheck disable=SC2034 # for the scripts that read this file
BUILD_PACKAGES=(autoconf automake libtool make gcc pkg-config openmpi-bin libopenmpi-dev libpmix-dev
    libhwloc-dev libevent-dev libjansson-dev xz-utils iproute2 hostname)

say() {
    echo "== $*" >&2
}

# Installs those of the Debian packages that are missing. Only then does it need root.
need_packages() {
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ! command -v apt-get >/dev/null; then
        say "no apt-get here; assuming that you have the equivalents of: $*"
        return 0
    fi
    say "installing with apt-get: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get -qq update || true # one broken extra source must not stop us
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Prints the mirror, suite and section that this machine's apt gets Open MPI from.
apt_origin() {
    apt-cache madison libopenmpi-dev | awk '/Packages$/ { sub("/", " ", $6); print $5, $6; exit }'
}

# unpack_ompi_source FOLDER [SUITE]: Open MPI's source package, without changing apt's set-up.
unpack_ompi_source() {
    local folder=$1 state=$1.apt mirror suite section
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/list" -o Dir::Etc::SourceParts=/dev/null
        -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o APT::Sandbox::User=root)
    [[ ! -f $folder/VERSION ]] || return 0
    say "fetching Open MPI's source with apt-get"
    mkdir -p "$state/lists/partial" "$folder"
    read -r mirror suite section < <(apt_origin)
    echo "deb-src $mirror ${2:-$suite} $section" >"$state/list"
    (cd "$state" && "${apt[@]}" update && "${apt[@]}" source --download-only openmpi) >/dev/null
    tar -xf "$state"/openmpi_*.orig.tar.?z -C "$folder" --strip-components 1
    rm -rf "$state"
}

ompi_version() {
    ompi_info --version | sed -n 's/^Open MPI v//p'
}

# Runs the command, showing its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        tail -n 60 <<<"$output" >&2
        return 1
    }
}

# use_conda SERIES: puts conda-forge's Open MPI on PATH, and picks Debian's source to go with it.
use_conda() {
    local -A suites=([4.1]=bookworm [5.0]=trixie)
    local prefix=$TOP/build/conda-$1
    SOURCE_SUITE=${suites[$1]:?conda takes 4.1 or 5.0}
    [[ -x $prefix/bin/mpirun ]] || quietly micromamba create -y -p "$prefix" -c conda-forge "openmpi=$1"
    export PATH=$prefix/bin:$PATH OMPI_CC=gcc OMPI_FC=gfortran
}

# build FOLDER CONFIGURE_OPTION...: builds for the Open MPI on PATH and installs in FOLDER/prefix.
build() {
    local folder=$1 source
    source=$TOP/build/source-$(ompi_version)
    shift
    say "building for Open MPI $(ompi_version) in $folder"
    [[ -x $TOP/configure ]] || quietly "$TOP/autogen.sh"
    mkdir -p "$folder"
    local configure=(env -C "$folder" "$TOP/configure" --prefix="$folder/prefix" "$@")
    if [[ ! -f $folder/Makefile ]] && ! "${configure[@]}" >/dev/null 2>&1; then
        unpack_ompi_source "$source" "${SOURCE_SUITE-}"
        quietly "${configure[@]}" --with-ompi-src="$source"
    fi
    quietly make -C "$folder" -j "$(nproc)" install
    quietly make -C "$folder/test" -j "$(nproc)" programs
}

# Builds this machine's Open MPI from its source package with commpath inside, and puts it on PATH.
use_in_tree() {
    local source=$TOP/build/in-tree/source
    IN_TREE=$TOP/build/in-tree/prefix
    need_packages "${BUILD_PACKAGES[@]}" g++ flex perl python3 zlib1g-dev libucx-dev libfabric-dev
    rm -rf "$TOP/build/in-tree"
    unpack_ompi_source "$source"
    say "building Open MPI with commpath in $source"
    quietly "$TOP/contrib/in-tree/add" "$source"
    quietly env -C "$source" ./autogen.pl --force -j "$(nproc)" --no-3rdparty libevent,hwloc
    quietly env -C "$source" ./configure --prefix="$IN_TREE" CFLAGS=-O0 --with-devel-headers \
        --with-pmix=internal --with-prrte=internal --enable-ipv6 --disable-mpi-fortran \
        --disable-oshmem --disable-dependency-tracking --disable-io-romio --disable-sphinx --enable-mca-no-build=op
    quietly make -C "$source" -j "$(nproc)" install
    # The tests expect Debian's choice of components.
    printf '%s\n' 'pml = ^ucx' 'mtl = ^ofi' 'btl = ^uct,openib,ofi' 'osc = ^ucx,pt2pt' >"$IN_TREE/etc/openmpi-mca-params.conf"
    export PATH=$IN_TREE/bin:$PATH
}
