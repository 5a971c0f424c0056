"""A reference table reads the same however it was saved, or else is refused."""

import pytest
from whorl import InputError
from whorl.plot.reference import read_reference

COLUMNS = ["step", "time", "energy", "enstrophy", "dissipation"]


def read(tmp_path, text, columns=None):
    path = tmp_path / "table.txt"
    path.write_bytes(text.encode())
    return read_reference(path, COLUMNS, columns, ["dye"])


def columns_of(reference):
    found = {reference.distance or "time": reference.axis, **reference.series, **reference.profiles}
    return {name: list(values) for name, values in found.items()}


@pytest.mark.parametrize(
    "text",
    [
        "time energy dissipation\n0 0.125 5e-4\n0.5 0.12 6e-4\n",
        "# Code, 64*64\n# Time  -  Energy  -  Dissipation rate (-dE/dt)\n0 .125 5e-4\n.5 .12 6e-4",
        "\ufeffTIME,Energy,Dissipation\r\n\r\n0,0.125,5E-4\r\n,,\r\n0.5,0.12,6E-4\r\n",
        "Run 7\n2024\nt;kinetic energy;dissipation;\n0;0,125;5e-4;\n0,5;0,12;6e-4;\n",
        'time,note,energy,dissipation\n0,"laminar, still",0.125,5e-4\n0.5,,0.12,6e-4\n',
        "time\tenergy\tdissipation\n0\t0,125\t0,0005\n0,5\t0,12\t0,0006\n",
        "t [s] energy [J/kg] dissipation\n  0.0  1.25D-1  5d-4 # one\n% gap\n  .5  1.2D-1  6d-4\n",
        '"dissipation", "cost", "time", "energy"\n5e-4, 1, 0, 0.125\n"6e-4", 2, 0.5, 0.12\n',
    ],
)
def test_a_series_as_people_save_it(tmp_path, text):
    series = columns_of(read(tmp_path, text))
    assert series == {"time": [0, 0.5], "energy": [0.125, 0.12], "dissipation": [5e-4, 6e-4]}


@pytest.mark.parametrize("above", ["", "k E(k)\n", "# wavenumber, spectrum\n"])
def test_a_spectrum_needs_no_header(tmp_path, above):
    reference = read(tmp_path, above + "1 30\n2.5 60\n")
    assert (list(reference.axis), list(reference.spectra["reference"])) == ([1, 2.5], [30, 60])


@pytest.mark.parametrize("text", ["E,k\n30,1\n60,2.5\n", "# E(κ)  κ\n30 1,000\n60 2,5\n"])
def test_k_is_found_by_its_name(tmp_path, text):
    reference = read(tmp_path, text)
    assert (list(reference.axis), list(reference.spectra["reference"])) == ([1, 2.5], [30, 60])


def test_a_header_may_name_spectra_by_numbers(tmp_path):
    spectra = read(tmp_path, "k 42 98\n1 30 25\n").spectra
    assert spectra == {"reference, 42": [30], "reference, 98": [25]}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no rows"),
        ("0 0.125\n1 0.12\n", "cannot tell"),
        ("time, then the rest\n1 2 3\n", "cannot tell"),
        ("time energy\n0 1\n1 2 3\n", "table.txt:3"),
        ("time,energy,dissipation\n0,,1\n1,2,3\n", "table.txt:2"),
        ("time\tenergy\tdissipation\n0\t1\t2\n1\t\t3\n", "table.txt:3"),
        ("time energy energy\n0 1 2\n", "two columns"),
        ("time,energy\nn/a,1\n1,2\n", "table.txt:2"),
        ("k,E\n,1\n2,2\n", "table.txt:2"),
        ("k,E\n1,#REF!\n2,2\n", "table.txt:2"),
        ("k,E\n#DIV/0!,1\n2,2\n", "table.txt:2"),
        ("k,E\n1,1\n#N/A,2\n3,3\n", "table.txt:3"),
        ("time,energy\nNaN,1\n1,2\n", "time is not finite"),
        ("k,E\n1,1\ninf,2\n", "k is not finite"),
        ("k\tE\n1\t900\n2\t1,250\n", "table.txt:3: it is ambiguous"),
        ("k;E\n0.5;12,5\n", "table.txt:2: it is ambiguous"),
        ("# energy vs time\n1 2 3\n", "cannot tell"),
        ("k,E\n1,1,250\n2,1,100\n", "cannot tell"),
        ("time cost\n0 1\n", "none of"),
    ],
)
def test_an_unclear_table_is_refused(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "above",
    [
        "# 1: t\n# 2: E\n# 3: CPU hours\n# 4: epsilon\n",
        "time  mean    CPU    mean\n      energy  hours  loss\n",
        "t energy hours energy\n",
    ],
)
@pytest.mark.parametrize("columns", ["time,energy,skip,dissipation", "T Energy skip dissipation"])
def test_an_option_names_the_columns_and_the_refusal_offers_it(tmp_path, above, columns):
    text = above + "0 1 2 3\n4 5 6 7\n"
    with pytest.raises(InputError, match="--columns time,energy"):
        read(tmp_path, text)
    series = columns_of(read(tmp_path, text, columns))
    assert series == {"time": [0, 4], "energy": [1, 5], "dissipation": [3, 7]}


def test_the_option_names_spectra_too(tmp_path):
    reference = read(tmp_path, "time energy a b\n9 30 1 25\n", "skip, early one, k, late one")
    assert list(reference.axis) == [1]
    assert reference.spectra == {"reference, early one": [30], "reference, late one": [25]}


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ("time,energy", "2 names, but .* 3 columns"),
        ("time,energy,disipation", "no column 'disipation'"),
        ("energy,enstrophy,dissipation", "time or k"),
        ("k,skip,skip", "nothing to draw"),
        ("time,energy,energy", "two columns"),
    ],
)
def test_names_that_do_not_fit_are_refused(tmp_path, columns, words):
    with pytest.raises(InputError, match=words):
        read(tmp_path, "0 1 2\n", columns)


@pytest.mark.parametrize(
    ("header", "in_wall_units", "expected"),
    [
        ("# y/h  y+  U+", True, {"y+": [4], "u": [9]}),
        ("$y^+$; U [m/s]; U⁺", True, {"y+": [1], "u": [9]}),
        ("yplus,Umean,dUmean/dy", True, {"y+": [1], "u": [4]}),
        ("% y/delta  u'u'+  -u'v'+", True, {"y/h": [1], "u_rms": [2], "uv": [-9]}),
        ("y+ rms(v) k", True, {"y+": [1], "v_rms": [4]}),
        ("y U(y) Dye", False, {"y": [1], "u": [4], "dye": [9]}),
        ("x v u_rms", False, {"y": [1], "u": [4], "v_rms": [9]}),
    ],
)
def test_profiles_in_a_papers_names_or_in_whorls(tmp_path, header, in_wall_units, expected):
    reference = read(tmp_path, f"{header}\n1 4 9\n")
    assert (reference.in_wall_units, columns_of(reference)) == (in_wall_units, expected)
