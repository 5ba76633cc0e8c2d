"""Seeded cases, and NumPy's answers to them."""

import subprocess
import sys
import textwrap

import numpy as np

import ferry

GRID_AXES = (-3, -2, -1)
KINDS = {"complex": {}, "real": {"real": True}, "half": {"real": True, "half": True}}


class Case:
    """A random list of G vectors on a random grid, with its plan."""

    def __init__(self, seed, kind="complex", precision="double", shape=None, **options):
        self.rng = np.random.default_rng(seed)
        self.kind, self.precision = kind, precision
        self.shape = shape or tuple(self.rng.integers(2, 20, 3).tolist())
        cells = np.indices(self.shape).reshape(3, -1).T
        if kind == "half":
            cells = cells[self.position(cells) <= self.position(-cells)]
        cells = self.rng.permutation(cells)[: self.rng.integers(2, len(cells) + 1)]
        self.miller = cells - (self.rng.integers(0, 2, cells.shape) * (cells > 0)) * self.shape
        self.count = len(cells)
        self.plan = ferry.PwPlan(
            self.shape, self.miller, precision=precision, **KINDS[kind], **options
        )

    def position(self, miller):
        return np.ravel_multi_index(miller.T, self.shape, mode="wrap")

    def reals(self, *shape):
        return self.rng.normal(size=shape).astype("f" if self.precision == "single" else "d")

    def complexes(self, *shape):
        return self.reals(*shape) + 1j * self.reals(*shape)

    def coefficients(self, *batch):
        return self.complexes(*batch, self.count)

    def grids(self, *batch):
        return (self.complexes if self.kind == "complex" else self.reals)(*batch, *self.shape)

    def backward(self, c):
        box = np.zeros((*c.shape[:-1], np.prod(self.shape)), complex)
        if self.kind == "half":
            box[..., self.position(-self.miller)] = c.conj()
        box[..., self.position(self.miller)] = c
        grids = np.fft.ifftn(
            box.reshape(*c.shape[:-1], *self.shape), axes=GRID_AXES, norm="forward"
        )
        return grids if self.kind == "complex" else grids.real

    def forward(self, grids):
        box = np.fft.fftn(grids.astype(complex), axes=GRID_AXES, norm="forward")
        return box[(..., *self.miller.T)]


def assert_close(result, expected, precision="double"):
    """Check the shape, the type, and the error relative to the largest value."""
    if isinstance(result, ferry.DeviceArray):
        result = result.to_numpy()
    dtype = {"double": "dD", "single": "fF"}[precision][np.iscomplexobj(expected)]
    assert (result.shape, result.dtype) == (expected.shape, np.dtype(dtype))
    tolerance = {"double": 1e-14, "single": 5e-6}[precision]
    assert abs(result - expected).max(initial=0) <= tolerance * abs(expected).max(initial=0)


def run_python(code, env=None):
    """Run code in a new interpreter, which must end cleanly and silently. Return what it prints."""
    command = [sys.executable, "-c", textwrap.dedent(code)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, env=env, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout
