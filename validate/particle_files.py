"""Readers of particles/NNNNNN.h5."""

import h5py
import numpy as np


def particle_files(directory):
    return sorted((directory / "particles").glob("*.h5"))


def read_family(path, name):
    with h5py.File(path) as file:
        return {key: values[()] for key, values in file[name].items()}


def last_family(directory, name):
    return read_family(particle_files(directory)[-1], name)


def fourier_sum(field, box, positions, along=None):
    """A field on a grid, or its derivative along an axis, at any positions."""
    modes = np.fft.fftn(field) / field.size
    total = np.broadcast_to(modes, (len(positions), *modes.shape))
    for axis, (n, length) in enumerate(zip(field.shape, box, strict=True)):
        k = np.fft.fftfreq(n, length / (2 * np.pi * n))
        waves = np.exp(1j * np.outer(np.fmod(positions[:, axis], length), k))
        total = np.einsum("pk...,pk->p...", total, waves * (1j * k if axis == along else 1))
    return total.real
