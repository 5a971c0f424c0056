# shellcheck shell=bash disable=SC2154 # ./run sources this, and sets root and build.
# Configures and builds with CMake.

cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }

# The physical cores that this process may use, within its container's quota.
core_count() {
    local cores physical quota period
    cores=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)
    physical=$(lscpu -p=socket,core 2>/dev/null | grep -v '^#' | sort -u | wc -l) || true
    ((physical > 0 && physical < cores)) && cores=$physical
    if read -r quota period 2>/dev/null </sys/fs/cgroup/cpu.max && [[ $quota != max ]]; then
        quota=$(((quota + period - 1) / period))
        ((quota < cores)) && cores=$quota
    fi
    echo "$cores"
}

has_gpu() { [[ $(nvidia-smi --list-gpus 2>/dev/null) == GPU* ]]; }

first_configuration() {
    if ! has nvcc && [[ -x /usr/local/cuda/bin/nvcc ]]; then
        export CUDACXX=${CUDACXX:-/usr/local/cuda/bin/nvcc}
    fi
    if ! has "${CUDACXX:-nvcc}" && has_gpu; then
        say "this host has a GPU but no nvcc, so Whorl will use the CPU." \
            "To change that, install or load the CUDA Toolkit and remove $build."
    fi
    has ninja && export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
    rm -f "$build/CMakeCache.txt" # of an attempt that failed
    say "building in $build"
}

# The tests' packages may have come since the last configuration.
configure() {
    local options
    read -ra options <<<"${WHORL_CMAKE_OPTIONS:-}"
    [[ $1 == all ]] && options+=(-DBUILD_TESTING=ON)
    if [[ ! -f $build/build.ninja && ! -f $build/Makefile ]]; then
        first_configuration
    elif ((${#options[@]} == 0)); then
        return
    fi
    cmake -S "$root" -B "$build" --log-level=WARNING "${options[@]}"
}

# The lock lets the tasks of a job array start together.
build_target() {
    mkdir -p "$build"
    (
        flock 9 2>/dev/null || true
        configure "$1"
        cmake --build "$build" --target "$1" --parallel "$(core_count)"
    ) 9>"$build/.lock" >&2
}
