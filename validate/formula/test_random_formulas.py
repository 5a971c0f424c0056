"""Seeded random formulas, with no more parentheses than they need, agree with NumPy."""

import math
import random
import subprocess
from pathlib import Path

import numpy as np
from conftest import PROGRAM

Y = np.arange(150) / 32 - 2  # as in evaluate.c
LEAVES = {"x": 0.7, "y": Y, "z": -1.3, "a": 0.5, "Re": 3, "0": 0, "2": 2, ".25": 0.25, "1d-1": 0.1}
LEAVES |= {"pi": np.pi, "2pi": 2 * np.pi}
CHOICE, EITHER, BOTH, COMPARISON, SUM, PRODUCT, SIGN, POWER, VALUE = range(9)
ORDERS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
OPERATORS = {
    **{name: (COMPARISON, order) for name, order in ORDERS.items()},
    "==": (COMPARISON, np.equal),
    "!=": (COMPARISON, np.not_equal),
    "||": (EITHER, np.logical_or),
    "&&": (BOTH, np.logical_and),
    "+": (SUM, np.add),
    "-": (SUM, np.subtract),
    "*": (PRODUCT, np.multiply),
    "/": (PRODUCT, np.divide),
    "^": (POWER, np.power),
}
SAME_NAME = "sin cos tan sinh cosh tanh exp log log10 log2 sqrt abs sign floor ceil rint"
OF_ONE = {name: getattr(np, name) for name in SAME_NAME.split()}
OF_ONE |= {f"a{name}": getattr(np, f"arc{name}") for name in SAME_NAME.split()[:6]}
OF_ONE |= {"ln": np.log, "sech": lambda a: 1 / np.cosh(a)}
OF_ONE |= {"erf": np.vectorize(math.erf), "erfc": np.vectorize(math.erfc)}
OF_TWO = {"atan2": np.arctan2, "pow": np.power, "hypot": np.hypot, "min": np.minimum}
OF_TWO |= {"max": np.maximum, "mod": lambda a, b: a - b * np.floor(a / b)}
# NumPy's functions and the C library's are each within 4 units in the last place.
ROUNDING = 8 * np.finfo(float).eps


def draw(dice, depth, noise, least=CHOICE):
    """A text, and its values in several rows, each with other errors of rounding but the first."""
    level, text, values = draw_bare(dice, depth, noise)
    return f"({text})" if level < least else text, np.broadcast_to(values, (16, Y.size)) * 1.0


def draw_bare(dice, depth, noise):
    def part(least=CHOICE):
        return draw(dice, depth - 1, noise, least)

    def rounded(values):
        errors = ROUNDING * noise.choice([-1, 0, 1], values.shape)
        errors[0] = 0
        return values * (1 + errors)

    kind = dice.randrange(10) if depth else 0
    if kind == 0:
        name = dice.choice([*LEAVES, "y", "y", "y"])
        return SIGN if name == "2pi" else VALUE, name, LEAVES[name]
    if kind == 1:
        text, a = part(POWER)
        return SIGN, f"-{text}", -a
    if kind == 2:
        (first, a), (second, b), (third, c) = part(EITHER), part(), part()
        return CHOICE, f"{first} ? {second} : {third}", np.where(a != 0, b, c)
    if kind == 3:
        (first, a), (second, b), (third, c) = part(SUM), part(SUM), part(SUM)
        one, two = dice.choices(list(ORDERS), k=2)
        band = ORDERS[one](a, b) & ORDERS[two](b, c)
        return COMPARISON, f"{first} {one} {second} {two} {third}", band
    if kind in (4, 5):
        name, function = dice.choice([*OF_ONE.items(), *OF_TWO.items()])
        texts, values = zip(*(part() for _ in range(1 + (name in OF_TWO))), strict=True)
        return VALUE, f"{name}({', '.join(texts)})", rounded(function(*values))
    name = dice.choice([*OPERATORS, *"+-*/^" * 3])
    level, function = OPERATORS[name]
    first, a = part(level + (level in (COMPARISON, POWER)))
    second, b = part(SIGN if level == POWER else level + 1)
    values = function(a, b)
    return level, f"{first}{name}{second}", rounded(values) if level == POWER else values


def test_random_formulas_agree_with_numpy():
    dice, noise = random.Random(1), np.random.default_rng(1)
    with np.errstate(all="ignore"):
        texts, rows = zip(*(draw(dice, 1 + i % 4, noise) for i in range(1500)), strict=True)
        program = Path(PROGRAM).parent / "validate/formula/evaluate_formulas"
        printed = subprocess.check_output([program], input="\n".join(texts), text=True)
        found, rows = np.loadtxt(printed.splitlines()), np.array(rows)
        expected = rows[:, 0]
        # Where rounding may change the value by much, as at a step, there is nothing to compare.
        same = (rows == rows[:, :1]) | (np.isnan(rows) & np.isnan(rows[:, :1]))
        spread = np.where(same, 0, np.abs(rows - rows[:, :1])).max(axis=1)
        is_clear = same.all(axis=1) | (spread < 1e-12 * np.abs(expected))
        agrees = np.isclose(found, expected, rtol=1e-11, atol=0, equal_nan=True)
    assert is_clear.mean() > 0.9
    assert [texts[i] for i in np.flatnonzero((is_clear & ~agrees).any(axis=1))] == []
