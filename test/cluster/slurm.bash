# shellcheck shell=bash
# Real Slurm on the hosts of cluster.bash.

slurm_write_config() {
    local folder=$1
    cat >"$folder/slurm.conf" <<END
ClusterName=test
SlurmctldHost=${CLUSTER_HOSTS[0]}
SlurmUser=root
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdParameters=config_overrides
StateSaveLocation=$folder/state
SlurmctldPidFile=$folder/controller.pid
SlurmctldLogFile=$folder/controller.log
SlurmdSpoolDir=$folder/spool.%n
SlurmdPidFile=$folder/%n.pid
SlurmdLogFile=$folder/%n.log
TmpFS=$CLUSTER_DIR/host.%n
NodeName=$(IFS=, && echo "${CLUSTER_HOSTS[*]}") CPUs=4
PartitionName=all Nodes=ALL Default=YES State=UP
END
    printf 'CgroupPlugin=cgroup/v1\n' >"$folder/cgroup.conf"
}

# Starts the daemons and waits until every host is idle. cluster_reset stops them.
slurm_start() {
    local folder=$CLUSTER_DIR/host.slurm first=${CLUSTER_HOSTS[0]} host try
    mkdir -p "$folder/state" /run/munge
    export SLURM_CONF=$folder/slurm.conf
    slurm_write_config "$folder"
    mungekey --create --force --keyfile "$folder/key"
    {
        on "$first" munged --force --key-file "$folder/key" --log-file "$folder/munge.log" \
            --pid-file "$folder/munge.pid" --seed-file "$folder/seed"
        on "$first" slurmctld
        for host in "${CLUSTER_HOSTS[@]}"; do
            on "$host" env -i PATH="$PATH" SLURM_CONF="$SLURM_CONF" slurmd -N "$host"
        done
    } >"$folder/start.log" 2>&1 3>&-
    for ((try = 0; try < 150; try++)); do
        [[ $(on "$first" sinfo -h -t idle -o %D) != "${#CLUSTER_HOSTS[@]}" ]] || return 0
        sleep 0.2
    done
    tail "$folder"/*.log
    return 1
}

# slurm_run SRUN_ARGUMENTS...
slurm_run() {
    on "${CLUSTER_HOSTS[0]}" timeout -k 2 "${LAUNCH_SECONDS:-60}" srun --mpi=pmix "$@" </dev/null
}
