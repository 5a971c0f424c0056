"""Whorl as installed from a clone, and as unpacked from the CPack archive, with the source and the
build tree gone. It builds the last commit, with WHORL_CMAKE_OPTIONS.

python3 -m pytest validate/cluster/check_package.py
"""

import os
import shlex
import shutil

import pytest
from cluster.machines import shell
from outputs import report, series

MPIEXEC = ["mpiexec", "-n", "2"]


@pytest.fixture(scope="module")
def delivered(root, tmp_path_factory):
    """A folder with an installation and an archive, and nothing of what made them."""
    folder = tmp_path_factory.mktemp("delivered")
    clone = folder / "clone"
    options = shlex.split(os.environ.get("WHORL_CMAKE_OPTIONS", ""))
    shell("git", "clone", root.as_uri(), clone)
    shell("cmake", "-B", "build", "-DBUILD_TESTING=OFF", *options, cwd=clone)
    shell("cmake", "--build", "build", "--parallel", os.cpu_count(), cwd=clone)
    shell("cmake", "--install", "build", "--prefix", folder / "installed", cwd=clone)
    shell("cpack", "--config", "build/CPackConfig.cmake", cwd=clone)
    (archive,) = clone.glob("build/whorl-*.tar.gz")
    archive.rename(folder / "whorl.tar.gz")
    shutil.rmtree(clone)
    return folder


@pytest.fixture(params=["clone", "archive"])
def prefix(request, delivered, tmp_path, monkeypatch):
    """An installation, first on PATH. The working directory is an empty folder."""
    prefix = delivered / "installed"
    if request.param == "archive":
        shell("tar", "-xf", delivered / "whorl.tar.gz", "-C", tmp_path)
        (prefix,) = tmp_path.iterdir()
    monkeypatch.setenv("PATH", str(prefix / "bin"), prepend=os.pathsep)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return prefix


def run_example(prefix, name, *overrides):
    case = prefix / f"share/whorl/config/{name}.yaml"
    shell(*MPIEXEC, prefix / "bin/whorl", "run", case, *overrides)


def test_the_round_trip_passes(prefix, tmp_path):
    run_example(prefix, "roundtrip", "grid=64")
    summary = report(tmp_path / "work/output/roundtrip")
    assert summary["ranks"] == 2 and summary["max_error"] < summary["tolerance"]


def test_a_flow_runs_and_is_drawn(prefix, tmp_path):
    run_example(prefix, "taylor-green", "grid=32", "time.end=1")
    out = tmp_path / "work/output/taylor-green"
    energy = series(out)["energy"]
    assert energy[0] == pytest.approx(1 / 8, rel=1e-14) and energy[-1] < energy[0]
    shell(prefix / "bin/whorl-plot", out)
    assert {picture.read_bytes()[:4] for picture in out.glob("*.png")} == {b"\x89PNG"}


def test_a_case_finds_its_input(prefix):
    run_example(prefix, "comte-bellot-corrsin", "grid=32", "time.end=0.01")


def test_the_job_scripts_come_along(prefix):
    scripts = sorted(path.name for path in prefix.glob("share/whorl/config/*.sh"))
    assert scripts == ["slurm-run.sh", "slurm-sweep.sh"]


def test_the_example_builds_through_find_package(prefix):
    example = prefix / "share/whorl/examples/poisson"
    shell("cmake", "-S", example, "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    shell("cmake", "--build", "build")
    assert str(prefix) in shell("ldd", "build/poisson")
    shell(*MPIEXEC, "build/poisson")


def test_the_example_builds_through_pkg_config(prefix, monkeypatch):
    (description,) = prefix.rglob("whorl_fft.pc")
    monkeypatch.setenv("PKG_CONFIG_PATH", str(description.parent))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(description.parent.parent), prepend=os.pathsep)
    flags = shlex.split(shell("pkg-config", "--cflags", "--libs", "whorl_fft"))
    shell(
        "mpicc", prefix / "share/whorl/examples/poisson/poisson.c", "-o", "poisson", *flags, "-lm"
    )
    shell(*MPIEXEC, "./poisson")
