"""The files of particles, and particles.xdmf."""

from xml.etree import ElementTree

import h5py
from outputs import attributes, fields, noisy_case, results


def test_particle_files_are_labelled_checked_and_rolled_back(whorl, device):
    case = noisy_case(whorl, device, physics={"scalars": [{"name": "particle"}]})
    families = (
        "particles=[{name: tracers, count: 7, record: [gradient, particle]},"
        " {name: drops, count: 5, response_time: 0.1, from: 0.3}]"
    )
    run = "run", case, families, "output.particles_every=0.2", "output.checkpoint_every=0.2"
    whorl(*run, ranks=3)
    out = whorl.folder / "out"
    paths = sorted((out / "particles").iterdir())
    assert [attributes(path)["time"] for path in paths] == [0, 0.2, 0.3, 0.4, 0.6]
    assert "checksum ok" in whorl("check", paths[-1]).stdout
    with h5py.File(paths[-1]) as file:
        scales = [axis[0].name for axis in file["tracers/gradient"].dims]
        assert scales == [f"/tracers/{name}" for name in ("particle_", "component", "direction")]
        assert file["drops"].attrs["response_time"] == 0.1
    assert fields(paths[-1])["tracers/particle"].shape == (7,)

    times = ElementTree.parse(out / "particles.xdmf").findall("Domain/Grid/Grid")
    shown = [[family.get("Name") for family in time.findall("Grid")] for time in times]
    assert shown == [["tracers"]] * 2 + [["drops", "tracers"]] * 3
    names = {item.get("Name") for item in times[0].findall("Grid/Attribute")}
    assert names == {"position", "velocity", "fluid_velocity", "particle"}

    expected = results(out)
    for name in ("checkpoint.h5", "report.yaml", ".whorl.status", "particles.xdmf"):
        (out / name).unlink()
    whorl(*run)
    assert results(out) == expected

    whorl("run", case, "time.end=0", "--fresh")
    assert list(out.glob("particles*")) == []


def test_a_family_that_would_come_after_the_end_is_warned_of(whorl):
    run = "run", noisy_case(whorl), "particles=[{name: late, count: 2, from: 0.1}]"
    assert "warning: particles.late.from is 0.1" in whorl(*run, "time.end=0.05").stdout
    assert "particles.late.from" not in whorl(*run, "time.end=0.1").stdout
    assert "late/position" in fields(whorl.folder / "out/particles/000002.h5")
