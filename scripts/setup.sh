# shellcheck shell=bash disable=SC2154 # ./run sources this, and sets root and build.
# Finds the packages that Whorl needs, and installs those that are missing.

conda_prefix=$root/.conda
plot_packages=(python3-{h5py,matplotlib,pandas,xarray,yaml})

say() { echo "${0##*/}: $*" >&2; }
refuse() { say "$@" && exit 2; }
has() { command -v "$1" >/dev/null; }

has_library() { has pkg-config && pkg-config --exists "$@"; }
has_mpi() { has mpicc || [[ -n ${MPI_HOME:-}${CRAY_MPICH_DIR:-} ]]; }

has_parallel_hdf5() {
    has h5pcc || has h5pcc.openmpi || has h5pcc.mpich || [[ -n ${HDF5_ROOT:-} ]] ||
        { has h5cc && [[ $(h5cc -showconfig) == *"Parallel HDF5: "@(yes|ON)* ]]; }
}

# Any python3 on PATH will do, as the first is often a version manager's bare one.
has_test_python() {
    local python
    while read -r python; do
        "$python" -c "import pytest, h5py, numpy, yaml, matplotlib, pandas, xarray, scipy" 2>/dev/null && return
    done < <(type -ap python3)
    return 1
}

# Prints Debian's names for what is missing. With "tests", that covers what the tests need too.
missing_packages() {
    has "${CC:-cc}" && has make || echo build-essential
    has cmake || echo cmake ninja-build
    has pkg-config || echo pkg-config
    has_mpi || echo libopenmpi-dev openmpi-bin
    has_parallel_hdf5 || if has mpicc.mpich && ! has mpicc.openmpi; then
        echo libhdf5-mpich-dev
    else
        echo libhdf5-openmpi-dev
    fi
    has_library fftw3 fftw3f || echo libfftw3-dev
    has_library yaml-0.1 || echo libyaml-dev
    if [[ ${1:-} == tests ]]; then
        has_library cmocka || echo libcmocka-dev
        has_test_python || echo "${plot_packages[@]}" python3-{pytest,scipy,mpi4py}
        [[ -e /usr/share/i18n/locales/de_DE ]] || ! has apt-get || echo locales
    fi
}

can_use_apt() { has apt-get && { ((EUID == 0)) || { has sudo && sudo -n true 2>/dev/null; }; }; }

install_with_apt() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    say "installing with apt-get: $*"
    "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying the old lists"
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" >&2
}

use_conda_prefix() {
    export PATH=$conda_prefix/bin:$PATH
    export CMAKE_PREFIX_PATH=$conda_prefix${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
    export PKG_CONFIG_PATH=$conda_prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
}

install_with_conda() {
    say "installing environment.yml with $1, into $conda_prefix"
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
        "$1" env create --quiet --prefix "$conda_prefix" --file "$root/environment.yml" >&2
    use_conda_prefix
}

install_packages() {
    local conda
    conda=$(type -p mamba micromamba conda | head -n 1) || true
    if can_use_apt; then
        install_with_apt "$@"
    elif [[ -n $conda ]]; then
        install_with_conda "$conda"
    elif has apt-get && has sudo && [[ -t 0 ]] && say "sudo would install $*" && sudo -v; then
        install_with_apt "$@"
    else
        refuse "some packages are missing. On Debian or Ubuntu, as root:
    apt-get install $*
  On a cluster, load the modules for the same: a C compiler, CMake, MPI, parallel HDF5, FFTW,
  libyaml and CUDA. With conda or mamba on PATH, this script installs them without root."
    fi
}

set_up() {
    local missing
    [[ -x $conda_prefix/bin/cmake ]] && use_conda_prefix
    read -ra missing <<<"$(missing_packages "$@" | tr '\n' ' ')"
    ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
}

can_plot() { "$build/whorl-plot" --python &>/dev/null; }

# Gives whorl-plot its Python packages: the system's, or else PyPI's in the build folder. A flow runs
# without them too, so a failure is only reported, and no later launch waits for it again.
set_up_plots() (
    local venv=$build/plot-venv
    exec 9>"$build/.lock"
    flock 9 2>/dev/null || true
    can_plot || [[ -d $venv ]] && return
    if can_use_apt; then
        install_with_apt "${plot_packages[@]}" python3-venv || true
        can_plot && return
    fi
    say "installing the packages of whorl-plot with pip, into $venv"
    mkdir -p "$venv"
    { python3 -m venv "$venv" && "$venv/bin/pip" install --quiet --retries 1 --timeout 10 \
        h5py matplotlib pandas pyyaml 'xarray>=2023.1'; } >&2 || true
    can_plot || say "whorl-plot still lacks its packages. ./run build tries again."
)
