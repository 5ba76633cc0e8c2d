"""The benchmark of the Python package. tests/python/bench installs what it needs, and runs it.

Its arguments choose among the sections calls, scipy, gpaw, pyscf and get_k. Contenders take turns,
and each figure is the best of its turns.
"""

import subprocess
import sys
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.fft

import ferry

RUNS = Path(__file__).parents[1] / "python/real_codes/runs.py"


def best_times(*calls: Callable[[], object]) -> list[float]:
    """Return the seconds that each call takes."""
    repeats = []
    for call in calls:
        call()
        repeats.append(max(1, int(0.02 / timeit.timeit(call, number=1))))
    turns = [
        [timeit.timeit(call, number=n) / n for call, n in zip(calls, repeats)] for _ in range(7)
    ]
    return [min(times) for times in zip(*turns)]


def calls() -> None:
    """Time calls on a grid of one point, where the transform itself is next to nothing."""
    plan = ferry.PwPlan((1, 1, 1), [[0, 0, 0]])
    c, grid, v, kernel = (
        np.zeros(1, complex),
        np.zeros((1, 1, 1), complex),
        np.ones((1, 1, 1)),
        np.ones(1),
    )
    bands, weights = c[None], np.ones(1)
    each: dict[str, Callable[[], object]] = {
        "backward(c)": lambda: plan.backward(c),
        "backward(c, out=)": lambda: plan.backward(c, out=grid),
        "forward(grid)": lambda: plan.forward(grid),
        "apply(v, c)": lambda: plan.apply(v, c),
        "apply(v, c, diagonal=, out=)": lambda: plan.apply(v, c, diagonal=kernel, out=c),
        "density(c, weights)": lambda: plan.density(bands, weights),
        "convolve(kernel, grid)": lambda: plan.convolve(kernel, grid),
    }
    for name, seconds in zip(each, best_times(*each.values())):
        print(f"{name:30} {1e6 * seconds:5.2f} us")


def through_ferry(function: Callable[[Any], Any], x: Any) -> Any:
    """Call one of SciPy's functions with ferry as its backend."""
    with scipy.fft.set_backend(ferry.scipy_backend, only=True):
        return function(x)


def speedup(function: Callable[[Any], Any], x: Any) -> str:
    """Check ferry's answer, and give SciPy's own time over that with the backend."""
    ours, theirs = partial(through_ferry, function, x), partial(function, x)
    assert abs(ours() - theirs()).max() < 1e-14 * abs(theirs()).max()
    with_ferry, alone = best_times(ours, theirs)
    return f"{alone / with_ferry:5.2f}"


def against_scipy() -> None:
    """Time whole calls of scipy.fft with and without the backend, the result's allocation too."""
    functions = scipy.fft.fftn, scipy.fft.ifftn, scipy.fft.rfftn, scipy.fft.irfftn
    print("SciPy's time over ferry's:", *(function.__name__ for function in functions))
    for n in 32, 48, 64, 75, 96, 128, 200:
        real = np.random.default_rng(n).normal(size=(n, n, n))
        box = real + 1j * real.T
        print(f"{n:3}^3", *map(speedup, functions, (box, box, real, scipy.fft.rfftn(real))))
    for shape in (64, 64, 64), (300, 8, 300), (40, 200, 40):
        x = np.random.default_rng(0).normal(size=shape) + 0j
        print(f"fft along the middle of {shape}", speedup(partial(scipy.fft.fft, axis=1), x))


def whole_runs(*names: str) -> None:
    """Time whole calculations, each in a new process, without its imports."""
    for name in names:
        results = [
            subprocess.check_output([sys.executable, RUNS, name, side]).split()
            for side in ("stock", "ferry") * 2
        ]
        energies, seconds, _ = np.array(results, float).T
        alone, with_ferry = seconds[0::2].min(), seconds[1::2].min()
        print(
            f"{name:14} {alone:6.2f} s alone, {with_ferry:6.2f} s with ferry: "
            f"{alone / with_ferry:.2f} times as fast. The energies differ by {np.ptp(energies):.0e}."
        )


def pyscf_exchange() -> None:
    """Time a run's exchange matrices, with and without keeping the atomic orbitals' values."""
    for side in "stock", "afresh", "ferry":
        result = subprocess.check_output([sys.executable, RUNS, "pyscf-exchange", side])
        energy, whole, exchange = map(float, result.split())
        print(
            f"{side:7} {exchange:6.2f} s in get_k, of {whole:6.2f} s. The energy is {energy:.10f}."
        )


SECTIONS: dict[str, Callable[[], None]] = {
    "calls": calls,
    "scipy": against_scipy,
    "gpaw": partial(whole_runs, "gpaw-gamma", "gpaw-kpoints", "gpaw-exchange"),
    "pyscf": partial(whole_runs, "pyscf-hf", "pyscf-pbe"),
    "get_k": pyscf_exchange,
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(SECTIONS):
        sys.exit(f"usage: python.py [{' | '.join(SECTIONS)}]...")
    print(f"ferry {ferry.__version__} on {ferry.backend()}, SciPy {scipy.__version__}")
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()
