"""whorl bench: what its page holds, and the bytes that it counts. No test here judges a time."""

import pytest
import yaml

PARTS = ["copy", "bare_transform", "transform", "textbook_stage", "stage"]


def bench(whorl, *keys, **options):
    page = yaml.safe_load(whorl("bench", *keys, **options).stdout)
    assert page["checks"] == "passed"
    return page


def assert_timing(ms):
    assert ms["min"] <= ms["median"] <= ms["max"]
    assert ms["repeats"] >= 3


def quotient(top, bottom):
    """A ratio is printed to four digits, from times that are printed to five."""
    return pytest.approx(top / bottom, rel=7e-4)


def median(part):
    return part["ms"]["median"]


@pytest.mark.parametrize("precision", ["double", "single"])
def test_one_rank(whorl, device, precision):
    page = bench(whorl, "grid=[16,13,10]", f"precision={precision}", f"device={device}")
    assert (page["grid"], page["precision"], page["device"]) == ([16, 13, 10], precision, device)
    assert not {"exchange", "one_rank_stage", "plain_stage"} & set(page)
    for name in PARTS:
        assert_timing(page[name]["ms"])
        assert 0 <= page[name]["error"] <= page[name]["error_bound"] < 1e-4
    for name in PARTS[2:]:
        expected = quotient(median(page[name]), median(page["bare_transform"]))
        assert page[name]["bare_transforms"] == expected

    # The retained modes are 11 x 9 x 4. There are 3 fields, 5 products and 4 fluxes.
    row = 4 * {"double": 16, "single": 8}[precision]
    modes, columns, lines = 11 * 9 * row, 16 * 9 * row, 16 * 13 * row
    assert {name: part["bytes"] for name, part in page["passes"].items()} == {
        "x_inverse": 3 * modes + 3 * columns,
        "y_inverse": 3 * columns + 3 * lines,
        "z_products": 3 * lines + 5 * lines,
        "y_forward": 5 * lines + 4 * columns,
        "x_forward": 4 * columns + 12 * modes,
    }


def test_two_ranks_count_what_they_send(whorl, device):
    page = bench(whorl, "grid=[8,24,48]", f"device={device}", ranks=2)
    exchange = page["exchange"]
    for name in ["ms", "stage_with_overlap_ms", "stage_without_overlap_ms"]:
        assert_timing(exchange[name])
    # Each rank sends 4 planes: of 8 rows of 16 modes, or in the textbook of 12 rows of 25.
    assert exchange["bytes_sent"] == (3 + 4) * 2 * 4 * 8 * 16 * 16
    assert exchange["textbook_bytes_sent"] == 9 * 2 * 4 * 12 * 25 * 16
    both = median(page["one_rank_stage"]) + median(exchange)
    assert exchange["stage_over_one_rank_plus_exchange"] == quotient(median(page["stage"]), both)


def test_ranks_without_planes_and_a_flow_that_dies_out(whorl):
    page = bench(whorl, "grid=4", "physics.reynolds=0.1", "time.scheme=rk3", ranks=3)
    assert page["ranks"] == 3


@pytest.mark.parametrize(
    ("keys", "fields"),
    [
        (["physics.rotation=[0,1,2]"], 3),
        (["physics.hyperviscosity={order: 2, coefficient: 0.001}"], 3),
        (["forcing={kind: constant-power, power: 0.1}"], 3),
        (["physics.magnetic.mean=[1,0,0]", "physics.buoyancy.frequency=2"], 7),
    ],
)
def test_more_physics_is_timed_beside_the_plain_flow(whorl, device, keys, fields):
    page = bench(whorl, "grid=12", f"device={device}", *keys)
    assert page["fields"] == fields
    stage = page["stage"]
    assert stage["plain_stages"] == quotient(median(stage), median(page["plain_stage"]))


@pytest.mark.gpu
def test_the_fused_stage_agrees_with_the_textbook(whorl):
    assert bench(whorl, "grid=[64,96,128]", "device=gpu")["pipeline"] == "fused"


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (["gird=8"], "unknown key gird"),
        (["--fast"], "unknown option --fast"),
        (["problem=roundtrip", "initial.kind=sine"], "only a flow"),
        (["grid=8", "device=cpu", "pipeline=fused"], "needs a GPU"),
        (["grid=32768"], "of memory"),
    ],
)
def test_bad_input(whorl, keys, words):
    whorl.refuses("bench", *keys, words=words)
