# shellcheck shell=bash
# Two virtual machines, a and b, with Soft-RoCE devices. Source this inside test/cluster/sandbox.

VM_DIR=/run/vm
VM_TOOLS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# vm_start CACHE_DIR SHARE_DIR [ROOT]: CACHE_DIR comes from "prepare". The guests cache ROOT, so
# whatever changes while they run belongs in SHARE_DIR. VM_ACCEL=tcg does without KVM.
vm_start() {
    local cache=$1 share root=${3:-/} deadline=$((SECONDS + ${VM_BOOT_SECONDS:-120}))
    [[ ${COMMPATH_SANDBOX-} ]] || {
        echo "run this inside test/cluster/sandbox" >&2
        return 1
    }
    share=$(cd "$2" && pwd) || return
    vm_stop
    mkdir "$VM_DIR"
    echo "$share" >"$VM_DIR/share"
    cp "$VM_TOOLS"/{serve,remote-shell} "$VM_DIR"
    [[ ! -d $cache/openib ]] || cp -r "$cache/openib" "$VM_DIR"
    if _vm_boot a 1 "$cache" "$share" "$root" && _vm_boot b 2 "$cache" "$share" "$root" &&
        _vm_await a "$VM_DIR/a.ready" "$deadline" && _vm_await b "$VM_DIR/b.ready" "$deadline"; then
        return 0
    fi
    echo "the guests did not start" >&2
    tail -v -n 50 "$VM_DIR"/*.log >&2 || true
    vm_stop
    return 1
}

vm_stop() {
    local file pid
    for file in "$VM_DIR"/*.pid; do
        [[ -s $file ]] || continue
        pid=$(<"$file")
        kill -KILL "$pid" 2>/dev/null || true
        timeout 10 tail --pid "$pid" --sleep-interval 0.05 --follow /dev/null || true
    done
    rm -rf "$VM_DIR"
}

# vm_on HOST COMMAND...: runs in the current folder if the guest has it, with no input. Output
# arrives when the command ends. After VM_SECONDS the command is stopped, as by timeout(1).
vm_on() {
    local host=$1 seconds=${VM_SECONDS:-120} job status=255
    shift
    [[ -e $VM_DIR/$host.ready ]] || {
        echo "guest $host is not running" >&2
        return 255
    }
    job=$(mktemp -d "$VM_DIR/job.XXXXXX")
    touch "$job"/{stdout,stderr}
    echo "cd ${PWD@Q} 2>/dev/null; exec timeout -k 2 $seconds ${*@Q}" >"$job/command"
    # Opened for reading too, or this would block once QEMU has gone.
    echo "$job" 1<>"$VM_DIR/$host.jobs.in"
    if _vm_await "$host" "$job/status" $((SECONDS + seconds + 15)); then
        status=$(<"$job/status")
    else
        echo "guest $host does not answer" | cat - "$VM_DIR/$host.console.log" >>"$job/stderr"
    fi
    cat "$job/stdout"
    cat "$job/stderr" >&2
    rm -rf "$job"
    return "$status"
}

# vm_packets HOST DEVICE
vm_packets() {
    vm_on "$1" cat "/sys/class/infiniband/$2/ports/1/hw_counters/sent_pkts"
}

# vm_stack STACK PORTS: prints mpirun's arguments, one a line. PORTS is 0, 1 or both.
vm_stack() {
    local devices=rxe$2:1
    [[ $2 != both ]] || devices=rxe0:1,rxe1:1
    case $1:$2 in
    openib:[01] | openib:both)
        printf '%s\n' --mca pml ob1 --mca btl openib,self --mca btl_openib_if_include "$devices" \
            --mca btl_openib_cpc_include rdmacm --mca btl_openib_receive_queues P,65536,64 \
            --mca btl_openib_warn_no_device_params_found 0
        ;;
    ucx:[01] | ucx:both)
        printf '%s\n' --mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any \
            -x UCX_TLS=rc_verbs,ud_verbs,self -x UCX_UD_VERBS_ETH_DGID_CHECK=n \
            -x "UCX_NET_DEVICES=$devices"
        ;;
    mtl-ofi:[01])
        printf '%s\n' --mca pml cm --mca mtl ofi --mca mtl_ofi_provider_include 'verbs;ofi_rxm' \
            -x FI_UNIVERSE_SIZE=4 -x "FI_VERBS_IFACE=eth$2"
        ;;
    btl-ofi:[01]) # It refuses ofi_rxm.
        printf '%s\n' --mca pml ob1 --mca btl ofi,self --mca btl_ofi_mode 1 \
            --mca btl_ofi_provider_include 'verbs;ofi_rxd' \
            -x "FI_VERBS_DEVICE_NAME=rxe$2" -x "FI_VERBS_IFACE=eth$2"
        ;;
    btl-uct:[01] | btl-uct:both) # Debian builds it only for Open MPI 5.
        printf '%s\n' --mca pml ob1 --mca btl uct,self --mca btl_uct_transports rc_verbs,ud_verbs \
            --mca btl_uct_memory_domains "${devices//:1/}" -x UCX_UD_VERBS_ETH_DGID_CHECK=n
        ;;
    *)
        echo "no arguments for stack '$1' on port '$2'" >&2
        return 1
        ;;
    esac
}

# _vm_await HOST FILE DEADLINE: waits for the guest to fill the file, unless the guest dies.
_vm_await() {
    local pid
    until [[ -s $2 ]]; do
        { read -r pid <"$VM_DIR/$1.pid" && kill -0 "$pid"; } 2>/dev/null || return 1
        ((SECONDS < $3)) || return 1
        sleep 0.05
    done
}

# _vm_boot HOST NUMBER CACHE_DIR SHARE_DIR ROOT: NIC N hangs off a PCI bridge on NUMA node N.
_vm_boot() {
    local files=$VM_DIR/$1 options=() server=off fs n
    [[ $1 != a ]] || server=on
    # Without the processor's help, KVM may open and then never boot a stock kernel.
    [[ ${VM_ACCEL-} == tcg ]] || ! grep -qwE 'vmx|svm' /proc/cpuinfo || options+=(-accel kvm)
    for fs in "root,readonly=on,path=${5//,/,,}" "share,path=${4//,/,,}" "state,path=$VM_DIR"; do
        options+=(-fsdev "local,security_model=none,multidevs=remap,id=$fs"
            -device "virtio-9p-pci,bus=pcie.0,fsdev=${fs%%,*},mount_tag=${fs%%,*}")
    done
    for n in 0 1; do
        options+=(-object "memory-backend-ram,id=ram$n,size=1G"
            -numa "node,nodeid=$n,cpus=$n,memdev=ram$n"
            -device "pxb-pcie,id=bridge$n,bus=pcie.0,bus_nr=$((64 + 64 * n)),numa_node=$n"
            -device "pcie-root-port,id=slot$n,bus=bridge$n,chassis=$((n + 1))"
            -netdev "stream,id=link$n,server=$server,addr.type=unix,addr.path=$VM_DIR/link$n"
            -device "virtio-net-pci,netdev=link$n,bus=slot$n,mac=52:54:00:00:0$n:0$2,romfile=")
    done
    mkfifo "$files".jobs.{in,out}
    # bats waits for whoever holds descriptor 3.
    qemu-system-x86_64 "${options[@]}" -accel tcg,thread=multi -M q35 -cpu Nehalem -m 2G \
        -smp 2,sockets=2 -nodefaults -nic none -display none -no-reboot \
        -kernel "$3/kernel/vmlinuz" -initrd "$3/initramfs" \
        -append "console=ttyS0 quiet panic=-1 mitigations=off vm_host=$1 vm_number=$2" \
        -serial "file:$files.console.log" -serial "pipe:$files.jobs" \
        -daemonize -pidfile "$files.pid" </dev/null &>"$files.qemu.log" 3>&-
}
