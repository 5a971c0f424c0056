import pytest

# Open MPI 4 and 5 as root, and on more ranks than cores.
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_mpi_yield_when_idle": "1",
}


@pytest.fixture(scope="session", autouse=True)
def open_mpi():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in OPEN_MPI.items():
            patch.setenv(name, value)
        yield
