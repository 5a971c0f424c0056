"""The spectrum start, and the tables that it reads."""

import numpy as np
import outputs
import pytest
from spectral import EPSILON, Box, modes_of

ROWS = [(0.5, 0.25), (1.5, 2.0), (3.0, 0.125), (4.0, 0.0)]
# A power law between positive values, and a straight line to the zero.
DENSITIES = [0, 0.25 * 2 ** (np.log(8) / np.log(3)), 2 * (4 / 3) ** -4, 0.125, 0, 0]


def start(whorl, *overrides, grid=16, **options):
    """The velocity's modes at t = 0."""
    whorl("run", start_case(whorl, grid), *overrides, "--fresh", **options)
    return modes_of(outputs.velocity(whorl.folder / "out" / "fields" / "000000.h5"))


def start_case(whorl, grid=16):
    return whorl.case(
        problem="flow",
        grid=grid,
        device="cpu",
        initial={"kind": "spectrum"},
        physics={"viscosity": 0.1},
        time={"end": 0},
        output={"directory": "out", "fields_every": 1},
    )


def spectrum(u, box=(2 * np.pi,) * 3):
    width = 2 * np.pi / max(box)
    size = np.linalg.norm(Box(u.shape[1:], box).k, axis=0)
    shells = np.floor(size / width + 0.5).astype(int)
    return np.bincount(shells.ravel(), (abs(u) ** 2).sum(axis=0).ravel() / 2) / width


def test_a_shell_that_is_half_retained_counts_by_its_modes(whorl, tmp_path):
    """The sphere of 34³ ends in the middle of shell 16, and that of 35³ at its edge."""
    (tmp_path / "flat.txt").write_text("1 1\n99 1\n")
    keys = ("dealias=phase-shift", "initial.path=flat.txt", "physics.les.model=spectral")
    sizes = np.linalg.norm(np.mgrid[-17:18, -17:18, -17:18], axis=0)
    share = np.mean(sizes[np.rint(sizes) == 16] < np.sqrt(2) * 34 / 3)
    assert 0.4 < share < 0.6
    u = start(whorl, *keys, grid=34)
    assert spectrum(u)[14:17] == pytest.approx([1, 1, share], abs=4000 * EPSILON)
    # The model takes E(kmax) for 1, not for that share.
    k = np.maximum(np.linalg.norm(Box(u.shape[1:], (2 * np.pi,) * 3).k, axis=0), 1e-3)
    viscosity = (0.267 + 9.21 * np.exp(-3.03 * 16 / k)) * np.sqrt(1 / 16)
    found = outputs.series(tmp_path / "out")["les_dissipation"][0]
    assert found == pytest.approx((viscosity * k**2 * abs(u) ** 2).sum(), rel=4000 * EPSILON)


@pytest.mark.parametrize("precision", ["double", "single"])
def test_the_model_is_matched_shell_by_shell(whorl, device, precision):
    grid, box = [16, 20, 26], [4.1, 5.3, 7.0]
    overrides = (f"box={box}", "initial.energy=0.7", "initial.peak=2.5", f"precision={precision}")
    u = start(whorl, *overrides, f"device={device}", grid=grid, ranks=3)
    width = 2 * np.pi / 7
    k = width * np.arange(100)
    expected = k**4 * np.exp(-2 * (k / 2.5) ** 2)
    expected *= 0.7 / expected.sum() / width
    expected[10:] = 0  # the largest cut-off, 5 × 2π / 4.1, is in shell 9
    rounding = 20 * np.finfo(precision).eps
    found = spectrum(u, box)
    assert found == pytest.approx(expected[: len(found)], abs=rounding)
    assert abs((Box(grid, box).k * u).sum(axis=0)).max() < rounding


def test_a_seed_gives_the_same_large_scales_on_every_grid(whorl, device):
    large = np.ix_(range(3), *[range(-3, 4)] * 3)
    coarse = start(whorl, f"device={device}")[large]
    fine = start(whorl, grid=[24, 33, 20], ranks=3)[large]
    other = start(whorl, "initial.seed=2")[large]
    assert abs(fine - coarse).max() < 10 * EPSILON
    # Some 80 independent modes share the energy, so two draws correlate by about 1 / sqrt(80).
    assert abs(np.vdot(coarse, other)) < 0.35 * np.vdot(coarse, coarse).real


def lines(pattern, end="\n"):
    return "".join(pattern.format(*row, i=i) + end for i, row in enumerate(ROWS))


FORMS = {
    "spaces": lines("  {}   {} "),
    "tabs and CRLF": "k\tE(k)\r\n" + lines("{}\t{}", "\r\n"),
    "CR, and no last end": lines("{} {}", "\r")[:-1],
    "commas and a BOM": "\ufeff" + lines("{}, {}"),
    "semicolons and decimal commas": "k;E\n" + lines("{};{};").replace(".", ","),
    "tabs and decimal commas": lines("{}\t{}").replace(".", ","),
    "quoted decimal commas": '"k","E"\n' + lines('"{}","{}"').replace(".", ","),
    "Fortran": lines("{:12.4E}{:12.4E}").replace("E", "D"),
    "titles and comments": "3D spectrum, run 7\n\n% k [1/m], E\n" + lines("{} {} # a\n\n! b\n,,"),
    "an empty first column": ",k,E\n" + lines(",{},{}"),
    "a title that is half numbers": "Run 7 at 100\nEnergy [m3/s2]  k [1/m]\n" + lines("{1} {0}"),
    "a pandas index": ",k,E(k)\n" + lines("{i},{},{}"),
    "named among more": "# k flux E(k)\n" + lines("{} -1 {}"),
    "named in the other order": "Energy (m3/s2),Wavenumber (1/m)\n" + lines("{1},{0}"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_is_read_as_people_save_it(whorl, tmp_path, form):
    (tmp_path / "table.txt").write_bytes(FORMS[form].encode())
    found = spectrum(start(whorl, "initial.path=table.txt"))
    assert found[:6] == pytest.approx(DENSITIES, abs=20 * EPSILON)


def test_a_column_can_be_chosen(whorl, tmp_path):
    (tmp_path / "table.txt").write_text("k 42 98\n" + lines("{} 9 {}"))
    found = spectrum(start(whorl, "initial.path=table.txt", "initial.column=3"))
    assert found[:6] == pytest.approx(DENSITIES, abs=20 * EPSILON)
    chosen = ("initial.path=table.txt", "initial.column=4")
    whorl.refuses("run", start_case(whorl), *chosen, "--fresh", words="initial.column is 4")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1 1\n2 -1\n", "table.txt:2: E(k) is negative"),
        ("-1 1\n2 1\n", "table.txt:1: k is negative"),
        ("1 1\r\n3 1\r\n2 1\r\n", "table.txt:3: the rows are out of order"),
        ("1 1\n1 2\n", "k must increase"),
        ("1 1 1\n2 1 1\n", "ambiguous which of the 3 columns"),
        ("# Spectrum table\n1 2\n2 4\n", "table.txt:2: it is ambiguous whether the first column"),
        ("k E E\n1 1 1\n2 1 1\n", "give initial.column"),
        ("1,5,2,5\n2,5,1,5\n", "ambiguous which of the 4 columns"),
        ("1;1,234\n2;5\n", "table.txt:1: it is ambiguous whether the comma"),
        ("1;1,234\n2;0.5\n", "line 2 has a decimal point"),
        ("1 1\n2\n3 1\n", "table.txt:2: this row has 1 columns"),
        ("1 nan\n2 1\n", 'table.txt:1: E(k) must be a number, not "nan"'),
        ("O.5 1\n2 1\n", "table.txt:1: k must be a number"),
        ("k,E\nn/a,1\n# note\n2,1\n", 'table.txt:2: k must be a number, not "n/a"'),
        ("1,1\n#N/A,1\n3,1\n", "table.txt:2: k must be a number"),
        ("1 1\nstation 2\n2 1\n", "table.txt:2: k must be a number"),
        (",0,1\n0,1,2\n1,2,1\n", "ambiguous which of the 3 columns"),
        ("1\n2\n", "a row needs two numbers"),
        ("k E\n", "has no rows"),
        ("100 1\n200 1\n", "has no energy at this grid's wavenumbers"),
        ("1\0 \0001\0", "not text in UTF-8"),
    ],
)
def test_a_bad_table_is_refused_and_changes_nothing(whorl, tmp_path, text, words):
    (tmp_path / "table.txt").write_bytes(text.encode())
    case = start_case(whorl)
    before = outputs.files(tmp_path)
    ranks = 2 if "negative" in words else None
    whorl.refuses("run", case, "initial.path=table.txt", words=words, ranks=ranks)
    assert outputs.files(tmp_path) == before


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        (["initial.path=missing.txt"], "missing.txt: No such file"),
        (["initial.path=t.txt", "initial.energy=1"], "initial.energy is for the model"),
        (["initial.column=2"], "initial.column needs a table"),
        (["initial.peak=50"], "initial.peak must be from 0.5 to 5"),
        (["grid=3"], "no energy at this grid's wavenumbers"),
    ],
)
def test_bad_keys_are_refused(whorl, overrides, words):
    whorl.refuses("run", start_case(whorl), *overrides, words=words)


def test_the_wind_tunnel_case_starts_from_its_table(whorl, tmp_path, root):
    case = root / "config" / "comte-bellot-corrsin.yaml"
    small = ("grid=58", "time.end=0", "output={directory: out, fields_every: 1}")
    whorl("run", case, *small)
    u = modes_of(outputs.velocity(tmp_path / "out" / "fields" / "000000.h5"))
    # Shells 9 and 18 are at k = 1 and 2 per cm, where the experiment has these values.
    # NumPy adds the 4000 equal terms of shell 18 one by one, and each may round the same way.
    assert spectrum(u, (18 * np.pi,) * 3)[[9, 18]] == pytest.approx([270, 120], rel=4000 * EPSILON)
