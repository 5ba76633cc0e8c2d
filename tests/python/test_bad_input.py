"""Each refusal names what was expected and what came."""

import os
import re

import numpy as np
import pytest
from oracle import run_python

import ferry

SHAPE, MILLER = (4, 5, 6), [[0, 0, 0], [1, 2, -3]]
C, GRID = np.ones(2, complex), np.ones(SHAPE)


def plan(miller=MILLER, shape=SHAPE, **options):
    return ferry.PwPlan(shape, miller, **options)


VALUE_ERRORS = {
    "three positive 32-bit integers, not (4, 5)": lambda: plan(shape=(4, 5)),
    "not (4, 0, 6)": lambda: plan(shape=(4, 0, 6)),
    f"not (4, 5, {2**70})": lambda: plan(shape=(4, 5, 2**70)),
    "1073741824": lambda: plan(shape=(4, 5, 2**30)),
    "shape (nG, 3), not (3, 2)": lambda: plan(np.transpose(MILLER)),
    "miller[0] = (4, 0, 0) is outside the grid (4, 5, 6): column 0 must be from -3 to 3": lambda: (
        plan([[4, 0, 0]])
    ),
    f"miller[0] = (0, {2**32}, 0) is outside": lambda: plan([[0, 2**32, 0]]),
    "miller[1] = (1, 2, -3) and miller[2] = (-3, 2, 3) name the same": lambda: plan(
        [*MILLER, [-3, 2, 3]]
    ),
    "miller[1] = (1, 2, -3) and miller[2] = (-1, -2, 3) are G and -G": lambda: plan(
        [*MILLER, [-1, -2, 3]], real=True, half=True
    ),
    "Pass real=True": lambda: plan(half=True),
    "'double' or 'single', not 'half'": lambda: plan(precision="half"),
    "c must have shape (..., 2), not (2, 3)": lambda: plan().backward(np.ones((2, 3))),
    "c must have shape (..., 2), not ()": lambda: plan().backward(1.0),
    "(..., 4, 5, 6), not (6, 5, 4)": lambda: plan().forward(GRID.T),
    "v must have shape (4, 5, 6), not (1, 4, 5, 6)": lambda: plan().apply(GRID[None], C),
    "diagonal must have shape (2,), not (3,)": lambda: plan().apply(GRID, C, diagonal=[1, 2, 3]),
    "kernel must have shape (2,), not (4, 5, 6)": lambda: plan().convolve(GRID, GRID),
    "broadcast to shape (3,), not (2,)": lambda: plan().density([C, C, C], [1, 2]),
    "(..., 2, 2) for spinors, not (3, 2)": lambda: plan().density([C, C, C], spinor=True),
    "needs complex grids": lambda: plan(real=True).density([C, C], spinor=True),
    "shape (4, 5, 6), not complex128 grids of shape (4, 5, 7)": lambda: plan().apply(
        GRID, C, output_plan=plan(shape=(4, 5, 7))
    ),
    "a diagonal needs one list": lambda: plan().apply(GRID, C, diagonal=[1, 2], output_plan=plan()),
    "nothing to keep": lambda: plan().apply(GRID, C, keep=1),
    "out must have shape (2,), not (1, 2)": lambda: plan().forward(GRID, out=C[None]),
    "read-only": lambda: plan().forward(GRID, out=np.broadcast_to(C, 2)),
    "cell must have shape (3, 3), not (3,)": lambda: ferry.g_vectors([1, 2, 3], 1),
    "independent rows": lambda: ferry.g_vectors(np.ones((3, 3)), 1),
    "not negative, not nan": lambda: ferry.g_vectors(np.eye(3), np.nan),
    "needs k = 0": lambda: ferry.g_vectors(np.eye(3), 1, k=(0.5, 0, 0), half=True),
}

TYPE_ERRORS = {
    "three integers, not (4.0, 5, 6)": lambda: plan(shape=(4.0, 5, 6)),
    "three integers, not 4": lambda: plan(shape=4),
    "integer dtype, not float64": lambda: plan(np.zeros((1, 3))),
    "grid must have dtype float64, not complex128": lambda: plan(real=True).forward(GRID + 0j),
    "v must have dtype float64, not complex128": lambda: plan(real=True).apply(GRID + 0j, C),
    "dtype complex64, not complex128": lambda: plan(precision="single").backward(C),
    "dtype complex128, not object": lambda: plan().backward(None),
    "dtype complex128, not <U1": lambda: plan().backward(["1", "2"]),
    "weights must have dtype float64, not complex128": lambda: plan().density(C, 1j),
    "out must have dtype complex128, not float64": lambda: plan().backward(C, out=GRID),
    "out must be an array, not list": lambda: plan().forward(GRID, out=[0j, 0j]),
    "scale must be a real number, not np.complex128(1j)": lambda: plan().backward(
        C, scale=np.complex128(1j)
    ),
    "a PwPlan, not str": lambda: plan().apply(GRID, C, output_plan="other"),
    "must hold numbers": lambda: ferry.to_device(["text"]),
    "to_numpy()": lambda: np.asarray(ferry.to_device(C)),
}


@pytest.mark.parametrize("message", VALUE_ERRORS)
def test_value_errors(message):
    with pytest.raises(ValueError, match=re.escape(message)):
        VALUE_ERRORS[message]()


@pytest.mark.parametrize("message", TYPE_ERRORS)
def test_type_errors(message):
    with pytest.raises(TypeError, match=re.escape(message)):
        TYPE_ERRORS[message]()


def test_a_refused_call_leaves_out_alone():
    out = GRID.copy()
    with pytest.raises(TypeError, match="scale"):
        plan().density(C, out=out, scale="2")
    assert (out == GRID).all()


def test_lack_of_memory_leaves_ferry_usable():
    code = """
        import resource, ferry
        small, huge = (ferry.PwPlan((n, n, n), [[0, 0, 0]]) for n in (2, 2048))
        on_device = ferry.to_device([1j])
        resource.setrlimit(resource.RLIMIT_AS, (16 << 30, 16 << 30))
        for c in [1j], on_device:
            try:
                huge.backward(c)
            except MemoryError:
                print(small.backward([1j]).sum())
        """
    assert run_python(code).split() == ["8j", "8j"]


def test_the_variable_chooses_the_backend():
    assert ferry.backend() == os.environ["FERRY_BACKEND"]
    code = """
        import ferry
        try:
            ferry.PwPlan((2, 2, 2), [[0, 0, 0]])
        except ValueError as error:
            print(ascii(error))
        """
    assert "nonesuch" in run_python(code, os.environb | {b"FERRY_BACKEND": b"nonesuch\xff"})
