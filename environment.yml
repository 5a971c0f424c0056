# All that Whorl and its tests need but the CUDA Toolkit, for users without root. ./run installs it
# by itself; by hand it is `conda env create -f environment.yml`.
name: whorl
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - fortran-compiler
  - cmake >=3.22
  - make
  - ninja
  - pkg-config
  - openmpi
  - hdf5 =*=mpi_openmpi*
  - fftw
  - yaml
  - cmocka
  - python >=3.10
  - pytest
  - h5py
  - numpy
  - pyyaml
  - matplotlib-base
  - pandas
  - xarray >=2023.1
  - scipy
  - mpi4py
