"""Small flows, and readers of what they write."""

import csv

import h5py
import numpy as np
import yaml

GRID = (10, 12, 14)
BOX = (2.0, 3.0, 5.0)


def write_datasets(path, **datasets):
    with h5py.File(path, "w") as file:
        for name, values in datasets.items():
            file[name] = values
    return path


def noise(grid=GRID, seed=1):
    """A velocity with energy in every mode."""
    return dict(zip("uvw", np.random.default_rng(seed).normal(size=(3, *grid)), strict=True))


def noisy_case(whorl, device="cpu", **sections):
    """A case that starts from noise in an uneven box and writes to out/. Sections are merged."""
    write_datasets(whorl.folder / "start.h5", **noise())
    settings = {
        "initial": {"kind": "file", "path": "start.h5"},
        "physics": {"viscosity": 0.01},
        "time": {"end": 0.6, "cfl": 0.3},
        "output": {"directory": "out", "fields_every": 0.2},
    }
    for name, keys in sections.items():
        settings[name] = {**settings.get(name, {}), **keys}
    return whorl.case(problem="flow", grid=list(GRID), box=list(BOX), device=device, **settings)


def series(directory):
    with open(directory / "series.csv", newline="") as file:
        header, *rows = csv.reader(file)
    return dict(zip(header, np.array(rows, dtype=float).T, strict=True))


def report(directory):
    return yaml.safe_load((directory / "report.yaml").read_text())


def hosts_of(directory):
    return [rank["host"] for rank in report(directory)["placement"]]


def datasets(path):
    """Every dataset of a file, by its name."""
    found = {}

    def keep(name, item):
        if isinstance(item, h5py.Dataset):
            found[name] = item[()]

    with h5py.File(path) as file:
        file.visititems(keep)
    return found


def fields(path):
    """The same without the coordinates."""
    with h5py.File(path) as file:
        found = datasets(path)
        return {name: found[name] for name in found if not h5py.h5ds.is_scale(file[name].id)}


def attributes(path):
    with h5py.File(path) as file:
        return dict(file.attrs)


def snapshots(directory):
    return sorted((directory / "fields").glob("*.h5"))


def velocity(path):
    found = datasets(path)
    return np.array([found[name] for name in "uvw"])


def is_kept(path):
    """Whether it is a user's version of a file, which Whorl has set aside."""
    return ".edited" in path.name


def kept(directory):
    return [path.read_bytes() for path in directory.iterdir() if is_kept(path)]


def resaved(text):
    """As a spreadsheet in Germany saves a CSV file."""
    return b"\xef\xbb\xbf" + text.replace(b",", b";").replace(b".", b",").replace(b"\n", b"\r\n")


# What users do to a text file. None is to delete it.
EDITS = {
    "note": lambda text: text + b"my note\n",
    "digit": lambda text: text[:-2] + b"x\n",
    "spreadsheet": resaved,
    "truncate": lambda text: text[: len(text) // 3],
    "empty": lambda text: b"",
    "replace": lambda text: b"\0\xff not a table",
    "delete": lambda text: None,
}


def edit(path, how):
    """Changes a file in place. Lists what must then be kept: its content, or nothing."""
    if not path.exists():
        return []
    content = EDITS[how](path.read_bytes())
    if content is None:
        path.unlink()
        return []
    path.write_bytes(content)
    return [content]


def results(directory):
    """The bits that must not depend on how a run was launched, stopped or resumed."""
    found = {}
    for path in sorted(directory.rglob("*")):
        name = str(path.relative_to(directory))
        if path.is_dir() or name in ("case.yaml", "report.yaml", ".whorl.written") or is_kept(path):
            continue
        if path.suffix != ".h5":
            found[name] = path.read_bytes()
        elif not name.startswith("checkpoint.") or name == "checkpoint.h5":
            found[name] = {key: value.tobytes() for key, value in datasets(path).items()}
    return found


def sweep_results(directory):
    found = {run.name: results(run) for run in directory.iterdir() if run.is_dir()}
    assert len(found) > 1
    return found


def files(directory):
    """Everything under a directory, to show that nothing there has changed."""
    return {
        path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns)
        for path in directory.rglob("*")
    }


def flip_bit(path, offset, bit=0):
    content = bytearray(path.read_bytes())
    content[offset] ^= 1 << bit
    path.write_bytes(content)


def data_offset(path, name):
    with h5py.File(path) as file:
        return file[name].id.get_offset()
