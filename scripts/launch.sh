# shellcheck shell=bash disable=SC2154 # ./run sources this, and sets build.
# Chooses the rank count and the launcher for a case.

ranks=
group_size=1
case_words=() # the case file and its overrides
run_options=()

check_count() { [[ $2 =~ ^[1-9][0-9]{0,5}$ ]] || refuse "$1 must be a whole number from 1 up"; }

read_arguments() {
    while (($#)); do
        case $1 in
        -n | --group-size | --index) (($# > 1)) || refuse "$1 needs a value" ;;&
        -n) ranks=$2 && check_count -n "$2" && shift ;;
        -n*) ranks=${1#-n} && check_count -n "$ranks" ;;
        --group-size) group_size=$2 && run_options+=("$1" "$2") && shift ;;
        --group-size=*) group_size=${1#*=} && run_options+=("$1") ;;
        --index) run_options+=("$1" "$2") && shift ;;
        -*) run_options+=("$1") ;;
        *) case_words+=("$1") ;;
        esac
        shift
    done
    check_count --group-size "$group_size"
    ((${#case_words[@]})) || refuse "no case file given"
    [[ -e ${case_words[0]} ]] || refuse "cannot read ${case_words[0]}: No such file or directory"
}

in_slurm_job() { [[ -n ${SLURM_JOB_ID:-} ]] && has srun; }

# One rank for each GPU, or else for each core, but no more than the grid keeps busy.
choose_ranks() {
    local plan=$1 gpus useful
    gpus=$(sed -n 's/^this host: *\([0-9][0-9]*\) GPU.*/\1/p' <<<"$plan")
    useful=$(sed -n 's/^ranks: *up to \([0-9][0-9]*\) .*/\1/p' <<<"$plan")
    if ! in_slurm_job; then
        ranks=${gpus:-$(core_count)}
    elif [[ -n $gpus || -z ${SLURM_NTASKS:-} ]]; then
        ranks=$((${gpus:-${SLURM_CPUS_ON_NODE:-1}} * ${SLURM_JOB_NUM_NODES:-1}))
    else
        ranks=$SLURM_NTASKS
    fi
    [[ ${run_options[*]} != *--group-size* ]] && ((ranks > useful)) && ranks=$useful
    ranks=$((ranks < group_size ? group_size : ranks - ranks % group_size))
}

# Where a site has set no default, srun would start each rank as a launch of its own.
choose_slurm_mpi() {
    [[ -z ${SLURM_MPI_TYPE:-} ]] || return 0
    [[ $(scontrol show config 2>/dev/null) =~ MpiDefault\ *=\ (none|\(null\)) ]] || return 0
    if [[ $("$(cached MPIEXEC_EXECUTABLE)" --version 2>&1) == *HYDRA* ]]; then
        export SLURM_MPI_TYPE=pmi2
    elif [[ $(srun --mpi=list 2>&1) == *pmix* ]]; then
        export SLURM_MPI_TYPE=pmix
    fi
}

# The tasks that the job has CPUs for. Slurm lists each node's CPUs, as in "8(x2),4".
slurm_task_slots() {
    local nodes group slots=0
    IFS=, read -ra nodes <<<"${SLURM_JOB_CPUS_PER_NODE:-}"
    for group in "${nodes[@]}"; do
        [[ $group =~ ^([0-9]+)(\(x([0-9]+)\))?$ ]] || continue
        group=$((BASH_REMATCH[1] / ${SLURM_CPUS_PER_TASK:-1}))
        slots=$((slots + group * ${BASH_REMATCH[3]:-1}))
    done
    echo "$slots"
}

launch_with_srun() {
    local slots options=(--kill-on-bad-exit=1 --disable-status -n "$ranks")
    choose_slurm_mpi
    # An interactive shell is itself a step, and holds the job's CPUs and GPUs. This is --overlap,
    # in a form that a Slurm before 20.11 ignores.
    [[ -z ${SLURM_STEP_ID:-} ]] || export SLURM_OVERLAP=1
    # A job has one CPU by default, however many GPUs it has.
    slots=$(slurm_task_slots)
    if ((ranks > slots && slots > 0)); then
        say "$ranks ranks share the CPUs of $slots; for speed, ask Slurm for --ntasks=$ranks"
        options+=(--overcommit)
    fi
    exec srun "${options[@]}" "$@"
}

# mpirun ends its ranks at once on Ctrl-C, but passes on SIGUSR1, which asks for a checkpoint. So it
# gets a process group that the terminal does not signal, and a guard in case this shell is killed.
launch_with_mpirun() {
    local mpirun status signalled=true
    set -m
    "$(cached MPIEXEC_EXECUTABLE)" -n "$ranks" "$@" </dev/null &
    mpirun=$!
    coproc guard { read -r || { kill "$mpirun" && kill -CONT "$mpirun"; }; } 2>/dev/null
    set +m
    # shellcheck disable=SC2317 # the traps call it
    pass_on() { signalled=true && { kill "-$1" "$mpirun" 2>/dev/null || true; }; }
    trap 'pass_on USR1; trap "pass_on TERM" INT' INT
    trap 'pass_on USR1' USR1
    trap 'pass_on TERM' TERM HUP QUIT
    trap 'pass_on TSTP; kill -STOP $$; pass_on CONT' TSTP
    while $signalled; do # a signal ends the wait early
        signalled=false status=0
        wait "$mpirun" || status=$?
    done
    echo >&"${guard[1]}"
    exit "$status"
}

launch() {
    local plan command=("$build/whorl" run "${case_words[@]}" "${run_options[@]}")
    plan=$("$build/whorl" plan "${case_words[@]}")
    [[ -n $ranks ]] || choose_ranks "$plan"

    # Open MPI 4 and 5 refuse root, and more ranks than cores, unless told.
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    export OMPI_MCA_rmaps_base_oversubscribe=1
    export PRTE_MCA_rmaps_default_mapping_policy=${PRTE_MCA_rmaps_default_mapping_policy:-:oversubscribe}
    if in_slurm_job; then
        launch_with_srun "${command[@]}"
    elif ((ranks > 1)); then
        launch_with_mpirun "${command[@]}"
    fi
    exec "${command[@]}"
}
