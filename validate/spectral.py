"""Statistics of a snapshot in plain NumPy, from the definitions, with none of Whorl's shortcuts."""

import numpy as np

EPSILON = np.finfo(float).eps


def modes_of(fields, dimensions=3):
    return np.fft.fftn(fields, axes=range(-dimensions, 0), norm="forward")


# A value has been through up to five transforms, each good to about log2(points) = 11 roundings
# of the field's size, and a sixth power multiplies that by six.
ROUNDINGS = 5 * 11 * 6


def assert_close(found, expected, name, precision="double", scale=None):
    assert np.shape(found) == np.shape(expected), name
    bound = ROUNDINGS * np.finfo(precision).eps * (scale or np.max(abs(expected)))
    assert np.max(abs(found - expected)) <= bound, name


class Box:
    """Of two or three dimensions. Fields are [field][x][y] or [field][x][y][z]."""

    def __init__(self, grid, lengths):
        self.axes = tuple(range(-len(grid), 0))
        column = (-1, *[1] * len(grid))
        self.grid, self.lengths = grid, np.array(lengths, dtype=float)
        numbers = np.array(np.meshgrid(*(np.fft.fftfreq(n, 1 / n) for n in grid), indexing="ij"))
        self.retained = np.all(3 * abs(numbers.round()) < np.reshape(grid, column), axis=0)
        self.k = numbers * (2 * np.pi / self.lengths).reshape(column)
        self.width = 2 * np.pi / max(lengths)

    def modes(self, fields):
        return modes_of(fields, len(self.grid)) * self.retained

    def points(self, modes):
        return np.fft.ifftn(modes, axes=self.axes, norm="forward").real

    def gradient(self, fields):
        """[field][axis]"""
        return self.points(1j * self.k * self.modes(fields)[:, None])

    def curl(self, u):
        """In two dimensions, of a vector it is one field along z, and of such a field a vector."""
        if len(self.grid) == 2:
            slope = self.gradient(u)
            return np.array(
                [slope[1, 0] - slope[0, 1]] if len(u) == 2 else [slope[0, 1], -slope[0, 0]]
            )
        return self.points(1j * np.cross(self.k, self.modes(u), axis=0))

    def along(self, u, fields):
        """u.grad fields"""
        return (u * self.gradient(fields)).sum(axis=1)

    def solve_poisson(self, fields, axes=3):
        """Inverts the Laplacian along the first axes, but for the modes that it sends to zero."""
        k_squared = (self.k[:axes] ** 2).sum(axis=0)
        return self.points(-self.modes(fields) / np.where(k_squared > 0, k_squared, np.inf))

    def pressure(self, force):
        return self.solve_poisson(np.trace(self.gradient(force)))

    def toroidal(self, u):
        """The horizontal flow with no divergence that has u's vertical vorticity."""
        (slope,) = self.gradient(self.solve_poisson(self.curl(u)[2:], axes=2))
        return np.array([-slope[1], slope[0], 0 * slope[2]])

    def products(self, a, b):
        return (self.modes(a) * self.modes(b).conj()).real.sum(axis=0)[self.retained]

    def bins(self, k, width):
        # A mode on an edge belongs to the shell above it, however its wavenumber was rounded.
        return np.floor(k[self.retained] / width + 0.5 + 1e-9).astype(int)

    def density(self, a, b):
        """Each shell's share of <a.b>, per unit of wavenumber."""
        shells = self.bins(np.linalg.norm(self.k, axis=0), self.width)
        return np.bincount(shells, self.products(a, b)) / self.width

    def anisotropic_spectrum(self, fields):
        widths = 2 * np.pi / max(self.lengths[:2]), 2 * np.pi / self.lengths[2]
        rings = self.bins(np.hypot(self.k[0], self.k[1]), widths[0])
        levels = self.bins(abs(self.k[2]), widths[1])
        table = np.zeros((rings.max() + 1, levels.max() + 1))
        np.add.at(table, (rings, levels), self.products(fields, fields) / 2)
        return table / np.prod(widths)


def transfer_and_flux(box, prefix, fields, term):
    transfer = box.density(fields, term)
    return {prefix + "transfer": transfer, prefix + "flux": -np.cumsum(transfer) * box.width}


def spectra(box, prefix, fields, term):
    """Of fields whose nonlinear term is given."""
    spectrum = {prefix + "spectrum": box.density(fields, fields) / 2}
    return spectrum | transfer_and_flux(box, prefix, fields, term)


def vector_spectra(box, u):
    """Those that only a three-dimensional velocity has."""
    toroidal = box.toroidal(u)
    return {
        "helicity_spectrum": box.density(u, box.curl(u)),
        "toroidal_spectrum": box.density(toroidal, toroidal) / 2,
        "poloidal_spectrum": box.density(u - toroidal, u - toroidal) / 2,
    }


def gradient_flatness(box, scalar):
    gradient = box.gradient(scalar)
    return np.mean(gradient**4) / np.mean(gradient**2) ** 2


def gradient_statistics(box, u, bins):
    gradient = box.gradient(u)
    moments = [np.mean(gradient**order, axis=box.axes) for order in range(2, 7)]
    found = {"gradient_moments": np.stack(moments, axis=-1)}
    diagonal = np.eye(len(u), dtype=bool)
    width = bins[1] - bins[0]
    for kind, values in (("longitudinal", gradient[diagonal]), ("transverse", gradient[~diagonal])):
        rms = np.sqrt(np.mean(values**2))
        edges = np.append(bins - width / 2, bins[-1] + width / 2)
        found[f"{kind}_rms"] = rms
        found[f"{kind}_skewness"] = np.mean(values**3) / rms**3
        found[f"{kind}_flatness"] = np.mean(values**4) / rms**4
        found[f"{kind}_pdf"] = np.histogram(values / rms, edges, density=True)[0]
    return found


def structure_functions(box, u, axis, separations):
    shifts = np.round(separations * box.grid[axis] / box.lengths[axis]).astype(int)
    increments = np.array([np.roll(u[axis], -shift, axis) - u[axis] for shift in shifts])
    return np.array([np.mean(increments**order, axis=box.axes) for order in range(2, 7)])
