"""Kernels that are compiled at run time, and their cache. Only the last test needs a GPU."""

import os
import re
import subprocess

import outputs
import pytest
from conftest import PROGRAM

DYE = [{"name": "dye"}]
MAGNETIC = {"viscosity": 0.01, "magnetic": {"diffusivity": 0.01}, "scalars": DYE}
SMAGORINSKY = {"viscosity": 0.01, "les": {"model": "smagorinsky"}, "scalars": DYE}


@pytest.fixture
def cache(whorl, tmp_path, monkeypatch):
    if "without CUDA" in whorl("--version").stdout:
        pytest.skip("built without CUDA")
    monkeypatch.setenv("WHORL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def flow(whorl, **keys):
    plain = {
        "problem": "flow",
        "grid": [16, 16],
        "initial": {"kind": "taylor-green"},
        "physics": {"viscosity": 0.01},
        "time": {"end": 0.1},
    }
    return whorl.case(**plain | keys)


def compile_case(whorl, *words, gpu="9.0"):
    """How many kernels were compiled, and how many found."""
    out = whorl("compile", *words, "--gpu", gpu, timeout=600).stdout
    return tuple(map(int, re.search(r"compiled (\d+) .*; (\d+) more", out).groups()))


@pytest.mark.parametrize(
    ("keys", "gpu", "count"),
    [
        ({"grid": [20, 18, 16], "physics": MAGNETIC}, "9.0", 9),
        ({"grid": [16, 160, 24], "physics": SMAGORINSKY, "precision": "single"}, "75", 9),
        ({"physics": MAGNETIC, "dealias": "phase-shift"}, "8.0", 7),
        ({"grid": 16, "dealias": "phase-shift", "particles": [{"name": "a", "count": 1}]}, "90", 7),
        ({"walls": {"kind": "no-slip"}, "initial": {"kind": "laminar"}}, "25.0", 3),
    ],
    ids=["magnetic", "smagorinsky", "2d", "sphere", "walls-on-a-later-gpu"],
)
def test_each_kind_of_kernel_compiles(whorl, cache, keys, gpu, count):
    assert compile_case(whorl, flow(whorl, **keys), gpu=gpu) == (count, 0)
    assert len(list(cache.iterdir())) == count


def test_a_sweep_shares_kernels_and_a_damaged_one_is_compiled_again(whorl, cache):
    case = flow(whorl, sweep={"physics.viscosity": [0.1, 0.2], "grid": [[16, 16], [14, 16]]})
    side_by_side = [whorl.start("compile", case, "--gpu", 90) for _ in range(2)]
    assert [process.wait() for process in side_by_side] == [0, 0]
    assert compile_case(whorl, case, "physics.drag=3") == (0, 10)  # five, alone and in a batch

    files = sorted(cache.iterdir())
    whole = [file.read_bytes() for file in files]
    outputs.flip_bit(files[0], len(whole[0]) // 2)
    files[1].write_bytes(whole[2])
    files[2].write_bytes(whole[2][:100])
    assert compile_case(whorl, case) == (3, 7)
    assert compile_case(whorl, case) == (0, 10)
    assert sorted(cache.iterdir()) == files


def test_kernels_compile_with_no_module_loaded(whorl, cache):
    """The dynamic linker then knows of no toolkit, from its cache or from LD_LIBRARY_PATH."""
    linker = re.search(r"/\S*/ld-\S+", subprocess.check_output(["ldd", PROGRAM], text=True))[0]
    command = [linker, "--inhibit-cache", PROGRAM, "compile", flow(whorl), "--gpu", "90"]
    bare = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"}
    subprocess.run(command, cwd=whorl.folder, env=bare, timeout=600, check=True)
    assert list(cache.iterdir())


def test_a_cache_that_cannot_be_filled_is_named(whorl, cache):
    cache.write_text("a file in the way")
    assert str(cache) in whorl("compile", flow(whorl), "--gpu", 90, status=1).stderr
    whorl.refuses("compile", flow(whorl), "--gpu", "hopper", words="compute capability")


@pytest.mark.gpu
def test_a_run_does_without_a_cache(whorl, cache, tmp_path):
    case = flow(whorl, device="gpu", pipeline="fused")
    whorl("run", case, "output.directory=cached")
    whorl("run", case, "output.directory=bare", ranks=2, env={"WHORL_CACHE": "/dev/null/cache"})
    assert outputs.results(tmp_path / "bare") == outputs.results(tmp_path / "cached")
    assert "compiled 0 kernels" in whorl("compile", case).stdout
