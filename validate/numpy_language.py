"""Seeded random formulas, as text and as functions in NumPy. It shares nothing with Whorl."""

import random
from itertools import combinations_with_replacement

import numpy as np

PARAMETERS = {"a": 0.7, "b": -1.3}
RANKS = {"scalar": 0, "vector": 1, "solenoidal": 1, "symmetric": 2}


class Space:
    """A periodic grid. A tensor's indices come before the grid's axes."""

    def __init__(self, grid, lengths, rule):
        self.n = len(grid)
        self.grid = grid
        self.axes = tuple(range(-self.n, 0))
        numbers = np.array(np.meshgrid(*(np.fft.fftfreq(n, 1 / n) for n in grid), indexing="ij"))
        sides = np.reshape(grid, (-1, *[1] * self.n))
        lengths = np.reshape(lengths, sides.shape)
        self.kept = ({"two-thirds": 3, "one-half": 4}[rule] * abs(numbers) < sides).all(axis=0)
        self.k = 2 * np.pi * numbers / lengths
        self.k2 = (self.k**2).sum(axis=0)
        self.x = lengths * (numbers % sides) / sides

    def operate(self, factor, f):
        return np.fft.ifftn(
            factor * self.kept * np.fft.fftn(f, axes=self.axes), axes=self.axes
        ).real

    def power(self, f, exponent):
        return self.operate((self.k2 > 0) * np.where(self.k2 > 0, self.k2, 1) ** exponent, f)

    def grad(self, f):
        return np.stack([self.operate(1j * k, f) for k in self.k], axis=-self.n - 1)

    def div(self, f):
        return np.trace(self.grad(f), axis1=-self.n - 2, axis2=-self.n - 1)

    def curl(self, f):
        g = self.grad(f)
        if self.n == 3:
            return np.array([g[2, 1] - g[1, 2], g[0, 2] - g[2, 0], g[1, 0] - g[0, 1]])
        return g[1, 0] - g[0, 1] if f.ndim == 3 else np.array([g[1], -g[0]])

    def constrain(self, f, kind):
        f = self.operate(1, f)
        if kind == "solenoidal":
            return f + self.grad(self.power(self.div(f), -1))
        return (f + f.swapaxes(0, 1)) / 2 if kind == "symmetric" else f

    def components(self, name, kind):
        """Each dataset's name, and its place in the field."""
        places = combinations_with_replacement(range(self.n), RANKS[kind])
        if name == "velocity":
            return {"uvw"[at[0]]: at for at in places}
        return {name + "_" * bool(at) + "".join("xyz"[i] for i in at): at for at in places}


def dot(space, a, b):
    left, right = "ij"[: a.ndim - space.n - 1], "lm"[: b.ndim - space.n - 1]
    return np.einsum(f"{left}k...,k{right}...->{left}{right}...", a, b)


def cross(a, b):
    return np.cross(a, b, axis=0) if len(a) == 3 else a[0] * b[1] - a[1] * b[0]


def rules(s, rank, has_velocity):
    """The ways to make a rank: text, arguments' ranks, function, and whether it derives."""
    r, last = rank, "xyz"[s.n - 1]
    found = [
        ("({} + {})", (r, r), np.add, False),
        ("({} - b*{})", (r, r), lambda f, g: f - PARAMETERS["b"] * g, False),
        ("{}*{}", (0, r), np.multiply, False),
        ("{}*{}", (r, 0), np.multiply, False),
        ("({}/(2 + sin({})))", (r, 0), lambda f, g: f / (2 + np.sin(g)), False),
        ("({} > 0.123 ? {} : {})", (0, r, r), lambda c, f, g: np.where(c > 0.123, f, g), False),
        ("dx({})", (r,), lambda f: s.operate(1j * s.k[0], f), True),
        ("dy({})", (r,), lambda f: s.operate(1j * s.k[1], f), True),
        (f"d{last}({{}})", (r,), lambda f: s.operate(1j * s.k[-1], f), True),
        ("lap({})", (r,), lambda f: -s.power(f, 1), True),
        ("invlap({})", (r,), lambda f: -s.power(f, -1), False),
        ("fraclap({}, a)", (r,), lambda f: s.power(f, PARAMETERS["a"]), False),
        ("gaussian({}, 2)", (r,), lambda f: s.operate(np.exp(-s.k2 * 4 / 24), f), False),
    ]
    if r < 2:
        found += [("div({})", (r + 1,), s.div, True)] * 2
        found += [("dot({}, {})", (r + 1, 1), lambda f, g: dot(s, f, g), False)]
    if r > 0:
        found += [("grad({})", (r - 1,), s.grad, True)]
        found += [("dot({}, {})", (r, 2), lambda f, g: dot(s, f, g), False)]
    if r == s.n - 2:
        found += [("curl({})", (1,), s.curl, True), ("cross({}, {})", (1, 1), cross, False)]
    if r == 1 and s.n == 2:
        found += [("curl({})", (0,), s.curl, True)]
    if r == 0:
        found += [
            ("tanh({})", (0,), np.tanh, False),
            ("({})^3", (0,), lambda f: f**3, False),
            ("max({}, {})", (0, 0), np.maximum, False),
            ("trace({})", (2,), np.trace, False),
            ("norm({})", (1,), lambda f: np.sqrt((f**2).sum(axis=0)), False),
        ]
    if r == 1:
        found += [(f"[{', '.join(['{}'] * s.n)}]", (0,) * s.n, lambda *f: np.array(f), False)]
    if r == 2:
        found += [
            ("outer({}, {})", (1, 1), lambda f, g: f[:, None] * g, False),
            ("transpose({})", (2,), lambda f: f.swapaxes(0, 1), False),
        ]
    return found + [("advect({})", (r,), None, True)] * 2 * has_velocity


class Generator:
    """Makes (text, function of the fields and t) for some fields, by their names and kinds."""

    def __init__(self, seed, space, kinds):
        self.random = random.Random(seed)
        self.space = space
        self.kinds = kinds

    def leaves(self, rank, has_coordinates):
        s = self.space
        ones = np.ones(s.grid)
        for name, kind in self.kinds.items():
            if RANKS[kind] == rank:
                yield from [(name, lambda f, t, name=name: f[name])] * 3
            if rank == 0 < RANKS[kind]:
                text, at = self.random.choice(list(s.components(name, kind).items()))
                yield text, lambda f, t, name=name, at=at: f[name][at]
        if rank == 0:
            yield "a", lambda f, t: PARAMETERS["a"] * ones
            yield "cos(1 + 9*t)", lambda f, t: np.cos(1 + 9 * t) * ones
        if rank == 0 and has_coordinates:
            axis = self.random.randrange(s.n)
            yield f"sin(x + 2*{'xyz'[axis]} - t)", lambda f, t: np.sin(s.x[0] + 2 * s.x[axis] - t)
        if rank == 1:
            steps = np.arange(1.0, s.n + 1)
            yield str(steps.tolist()), lambda f, t: np.multiply.outer(steps, ones)
        if rank == 2:
            yield "eye", lambda f, t: np.multiply.outer(np.eye(s.n), ones)

    def formula(self, rank, depth, has_coordinates=True):
        """A derivative of a coordinate is taken by calculus, and has tests of its own."""
        if depth == 0:
            return self.random.choice(list(self.leaves(rank, has_coordinates)))
        s = self.space
        text, ranks, function, derives = self.random.choice(
            rules(s, rank, "velocity" in self.kinds)
        )
        parts = [
            self.formula(
                r, self.random.randrange(depth) if i else depth - 1, has_coordinates and not derives
            )
            for i, r in enumerate(ranks)
        ]

        def value(f, t):
            arguments = [part(f, t) for _, part in parts]
            if function:
                return function(*arguments)
            return s.div(np.expand_dims(arguments[0], -s.n - 1) * f["velocity"])

        return text.format(*(part for part, _ in parts)), value
