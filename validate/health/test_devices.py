"""whorl devices, and gpu.csv, from the command line."""

import csv

import pytest
import yaml

SMALL = ["grid=[9, 11, 14]", "product.size=40", "lu.order=21", "LU.Batches=[4, 7]"]


def results(whorl, directory="output/devices"):
    return yaml.safe_load((whorl.folder / directory / "devices.yaml").read_text())


@pytest.mark.parametrize("ranks", [1, 3])
def test_the_table_and_the_file_agree(whorl, device, ranks):
    out = whorl("devices", f"device={device}", *SMALL, ranks=ranks).stdout
    found = results(whorl)
    assert (found["verdict"], found["device"], found["ranks"]) == ("passed", device, ranks)
    assert [entry["rank"] for entry in found["devices"]] == list(range(ranks))
    assert found["largest_grid_single"] >= found["largest_grid_double"] >= 64

    names = {entry["check"] for entry in found["checks"]}
    assert names >= {
        "vector addition",
        "product single 40x40x40",
        "product double 47x49x51",
        "LU order 21 batch 4",
        "LU order 21 batch 7",
        "LU singular matrix",
        "all-to-all direct",
        "round trip 9x11x14",
        "solver stage 9x11x14",
    }
    for name in names:
        entries = [entry for entry in found["checks"] if entry["check"] == name]
        assert [entry["rank"] for entry in entries] == list(range(ranks))
        (row,) = (line for line in out.splitlines() if line.startswith(name + " "))
        verdict, error = row[len(name) :].split()[:2]
        assert {entry["verdict"] for entry in entries} == {verdict}
        may_skip = ranks == 1 or (device == "gpu" and name.endswith(("direct", "nccl")))
        assert verdict == "passed" or (may_skip and name.startswith("all-to-all"))
        if "error" in entries[0]:
            assert error == f"{max(entry['error'] for entry in entries):.2g}"
            assert all(entry["error"] <= entry["tolerance"] for entry in entries)
            assert all(entry["seconds"] > 0 for entry in entries)


def test_the_smallest_sizes_pass(whorl):
    sizes = ["grid=1", "product.size=1", "lu.order=1", "lu.batches=1"]
    whorl("devices", "device=cpu", *sizes, "output.directory=here", ranks=2)
    assert results(whorl, "here")["verdict"] == "passed"


@pytest.mark.gpu
def test_the_defaults_pass_on_a_gpu(whorl):
    whorl("devices")
    found = results(whorl)
    assert found["devices"][0]["uuid"].startswith("GPU-")
    assert 0 < found["checks"][0]["percent_of_peak"] <= 100
    checks = {entry["check"]: entry for entry in found["checks"]}
    assert checks["product double 4096x4096x4096"]["verdict"] == "passed"
    assert checks["LU order 172 batch 1000"]["seconds_with_transfers"] > 0
    assert checks["solver stage 128x128x128"]["pipeline"] == "fused"


def test_no_gpu_says_why_and_what_to_do(whorl):
    err = whorl.refuses("devices", words="no GPU here: ", env={"CUDA_VISIBLE_DEVICES": ""}, ranks=2)
    assert "device=cpu" in err
    assert not (whorl.folder / "output").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["lu.ordre=3"], "unknown key lu.ordre"),
        (["time.end=3"], "unknown key time.end"),
        (["case.yaml"], "only KEY=VALUE"),
        (["--fresh"], "unknown option"),
        (["lu.order=0"], "lu.order takes"),
        (["lu.order="], "lu.order takes"),
        (["lu.batches=1,500"], "lu.batches takes"),
        (["lu.batches=[]"], "lu.batches takes"),
        (["lu.batches=[1,"], "lu.batches"),
        (["exchange=fast"], "exchange must be"),
        (["lu.order=4096", "lu.batches=65535"], "GiB"),
        (["grid=32768"], "GiB"),
    ],
)
def test_bad_settings_are_refused_before_any_work(whorl, words, cause):
    whorl.refuses("devices", "device=cpu", *words, words=cause)
    assert not (whorl.folder / "output").exists()


def test_a_run_samples_its_gpu_or_says_why_not(whorl, device):
    case = whorl.case(problem="roundtrip", grid=8, device=device, output={"gpu_every": 0.05})
    out = whorl("run", case).stdout
    directory = whorl.folder / "output" / "case"
    report = yaml.safe_load((directory / "report.yaml").read_text())
    if device == "cpu" or "NVML is not installed" in out:
        assert "output.gpu_every cannot sample: " in out
        assert report["gpu_samples"] == 0
        assert not (directory / "gpu.csv").exists()
        return
    rows = list(csv.DictReader((directory / "gpu.csv").read_text().splitlines()))
    assert len(rows) == report["gpu_samples"] > 0
    assert {row["uuid"] for row in rows} == {report["placement"][0]["uuid"]}
    mean = sum(float(row["memory_gib"]) for row in rows) / len(rows)
    assert report["gpu_mean_memory_gib"] == pytest.approx(mean, rel=1e-5)  # six digits a row
