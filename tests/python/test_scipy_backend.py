"""The backend against SciPy's own transforms."""

import os
import subprocess
import sys

import numpy as np
import pytest
import scipy.fft
from oracle import assert_close

import ferry

NAMES = [f"{i}{r}fft{n}" for i in ("", "i") for r in ("", "r") for n in ("", "2", "n")]


@pytest.fixture(autouse=True)
def serve_every_array(monkeypatch):
    monkeypatch.setattr(ferry.scipy_backend, "_is_small", lambda x: False)
    monkeypatch.setattr(ferry.scipy_backend, "_is_scipy_faster", lambda *args: False)


def test_by_default_scipy_keeps_what_ferry_does_not_gain_on(monkeypatch):
    monkeypatch.undo()
    large = np.random.default_rng(0).normal(size=(48, 48, 48))
    ferry._fft.plans.clear()
    for name, x in [
        ("rfftn", large[:9]),
        ("fft", [1j, 2]),
        ("fftn", large),
        ("rfft", large.reshape(-1, 96)),
        ("fft", large + 1j),
        ("fft", large.reshape(8, -1) + 1j),
    ]:
        assert (on_ferry(name, x=x) == getattr(scipy.fft, name)(x)).all()
    assert not ferry._fft.plans
    for name, x in ("rfftn", large), ("fft2", large + 1j):
        ferry._fft.plans.clear()
        assert_close(on_ferry(name, x), getattr(scipy.fft, name)(x))
        assert ferry._fft.plans


def on_ferry(name, *args, **kwargs):
    with scipy.fft.set_backend(ferry.scipy_backend, only=True):
        return getattr(scipy.fft, name)(*args, **kwargs)


def random_call(rng, name):
    rank = rng.integers(2 if name[-1] == "2" else 1, 6)
    shape = rng.integers(1, 8 if rank > 2 else 40, rank)
    x = 9 * rng.normal(size=shape) + 9j * rng.normal(size=shape)
    dtype = rng.choice(list("dfei" if name[0] == "r" else "DDFFdfi"))
    x = (x if dtype in "DF" else x.real).astype(dtype)
    x = [x, x.T, x[..., ::-1], np.moveaxis(x, 0, -1), x[..., None][..., 0]][rng.integers(5)]
    count = {"t": 1, "2": 2, "n": rng.integers(1, rank + 1)}[name[-1]]
    axes = (rng.permutation(rank)[:count] - rank * rng.integers(0, 2, count)).tolist()
    sizes = rng.integers(1, 10, count).tolist()
    if name[-1] == "t":
        options = {"n": sizes[0], "axis": axes[0]}
    else:
        options = {"s": [-1 if n == 9 else n for n in sizes], "axes": axes}
    options |= {
        "norm": rng.choice(["backward", "ortho", "forward"]),
        "workers": rng.choice([1, 2, -1]),
    }
    return x, {key: value for key, value in options.items() if rng.random() < 0.6}


@pytest.mark.parametrize("name", NAMES)
def test_random_calls(name):
    rng = np.random.default_rng(NAMES.index(name))
    compared = 0
    for _ in range(60):
        x, options = random_call(rng, name)
        before = x.copy()
        try:
            expected = getattr(scipy.fft, name)(x, **options)
        except (ValueError, RuntimeError):
            with pytest.raises(ValueError):
                on_ferry(name, x, **options)
            continue
        precision = "single" if expected.dtype.char in "fF" else "double"
        assert_close(on_ferry(name, x, **options), expected, precision)
        assert (x == before).all()
        compared += 1
    assert compared > 40


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("fft", ([1, 2, 3], 4, 0, "ortho", True, 1)),
        ("rfft", ([True, False],)),
        ("fft", (np.ones((0, 4)),)),
        ("fft", (np.ones(0), 3)),
        ("fft", (np.arange(4, dtype=">f8"),)),
        ("fftn", (np.ones((2, 3)), 5)),
        ("fftn", (np.ones((2, 3)), None, ())),
        ("irfftn", (np.ones((2, 1)),)),
        ("ifftn", (np.arange(2.0**7).reshape([2] * 7),)),
    ],
)
def test_unusual_calls(name, args):
    assert_close(on_ferry(name, *args), getattr(scipy.fft, name)(*args))


@pytest.mark.parametrize(
    ("name", "options", "error"),
    [
        ("fft", {"n": 0}, ValueError),
        ("fft", {"n": -1}, ValueError),
        ("fft", {"axis": 2}, IndexError),
        ("fft", {"norm": "unit"}, ValueError),
        ("fft", {"workers": 0}, ValueError),
        ("fftn", {"axes": (0, -2)}, ValueError),
        ("fftn", {"axes": (2,)}, ValueError),
        ("fftn", {"s": (1, 2, 3)}, ValueError),
        ("fftn", {"s": (2.5, 2)}, ValueError),
        ("fftn", {"s": (2,), "axes": (0, 1)}, ValueError),
        ("irfftn", {"axes": ()}, ValueError),
        ("rfft", {}, TypeError),
    ],
)
def test_refusals_are_scipys(name, options, error):
    x = np.ones((3, 4), complex)
    with pytest.raises(error):
        getattr(scipy.fft, name)(x, **options)
    with pytest.raises(error):
        on_ferry(name, x, **options)


def test_anything_else_is_left_to_scipy():
    for name, x in ("dct", np.ones(4)), ("hfft", np.ones(4)), ("fft", np.ones(4, np.longdouble)):
        with pytest.raises(NotImplementedError):
            on_ferry(name, x)
        expected = getattr(scipy.fft, name)(x)
        with scipy.fft.set_backend(ferry.scipy_backend):
            assert (getattr(scipy.fft, name)(x) == expected).all()


def test_plans_are_reused_and_bounded():
    plans = ferry._fft.plans
    plans.clear()
    for n in range(1, 50):
        on_ferry("fft", np.ones(n))
    kept = list(plans.values())
    on_ferry("fft", np.ones(49))
    assert len(kept) == 32
    assert list(plans.values()) == kept
    for n in 400_000, 400_001, 400_002, 400_003:
        on_ferry("fft", np.ones(n, complex))
    assert [key[0][0][0] for key in plans] == [400_002, 400_003]


def in_new_process(code):
    environment = {**os.environ, "FERRY_BACKEND": "host", "OMP_NUM_THREADS": "4"}
    environment["OPENBLAS_NUM_THREADS"] = "1"
    start = "import os, ferry, numpy as np, scipy.fft\n"
    subprocess.run([sys.executable, "-c", start + code], env=environment, check=True, timeout=120)


def test_as_the_global_backend_it_leaves_the_rest_to_scipy():
    in_new_process(
        """
x = np.arange(8.0)
expected = scipy.fft.dct(x), scipy.fft.hfft(x), scipy.fft.fft(x.astype(np.longdouble))
scipy.fft.set_global_backend(ferry.scipy_backend)
found = scipy.fft.dct(x), scipy.fft.hfft(x), scipy.fft.fft(x.astype(np.longdouble))
assert all((a == b).all() for a, b in zip(found, expected))
assert not ferry._fft.plans
scipy.fft.rfftn(np.ones((48, 48, 48)))
assert ferry._fft.plans
"""
    )


def test_workers_follow_scipys_rule():
    in_new_process(
        """
x = np.ones((64, 64, 64), complex)
threads = lambda: len(os.listdir("/proc/self/task"))
before = threads()
with scipy.fft.set_backend(ferry.scipy_backend, only=True):
    scipy.fft.fftn(x)
    assert threads() == before
    with scipy.fft.set_workers(2):
        scipy.fft.fftn(x)
    assert threads() == before + min(2, os.cpu_count()) - 1
"""
    )
