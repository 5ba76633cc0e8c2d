"""Unscaled FFTs between two NumPy arrays, over a bounded cache of plans."""

import itertools
from typing import Any

from numpy.typing import NDArray

from . import _core

MOST_AXES = 3

# A length, then its strides in the signal and in the spectrum, which count elements.
Axis = tuple[int, int, int]


MOST_PLANS = 32
MOST_BYTES = 64 << 20

# Oldest first. A dictionary's single steps are atomic, so threads and forks need no lock.
plans: dict[tuple[tuple[Axis, ...], int, int], _core.FftPlan] = {}


def plan_for(axes: tuple[Axis, ...], kind: int, flags: int) -> _core.FftPlan:
    """Return the plan for those axes, of which the first is the halved one if the signal is real."""
    key = axes, kind, flags
    if (plan := plans.pop(key, None)) is None:
        n, signal, spectrum = zip(*axes, *[(1, 0, 0)] * (MOST_AXES - len(axes)))
        plan = _core.FftPlan(len(axes), n, signal, spectrum, kind, flags)
        make_room(table_bytes(axes))
    plans[key] = plan
    return plan


def table_bytes(axes: tuple[Axis, ...]) -> int:
    """Return about the most that a plan holds, as it does for a prime length."""
    return 64 * sum(axis[0] for axis in axes)


def make_room(needed: int) -> None:
    """Drop the oldest plans. The newest stays whatever its size, for a transform and its inverse."""
    for count, key in enumerate(reversed(list(plans)), 2):
        needed += table_bytes(key[0])
        if count > MOST_PLANS or (needed > MOST_BYTES and count > 2):
            plans.pop(key, None)


def merged(axes: list[Axis]) -> list[Axis]:
    """Join the axes that continue each other in both arrays. The longest comes last."""
    runs: list[Axis] = []
    for n, signal, spectrum in sorted((axis for axis in axes if axis[0] > 1), key=lambda a: a[1]):
        length, first, second = runs[-1] if runs else (0, 0, 0)
        if (signal, spectrum) == (length * first, length * second):
            runs[-1] = (length * n, first, second)
        else:
            runs.append((n, signal, spectrum))
    return sorted(runs) or [(1, 0, 0)]


def transform(
    signal: NDArray[Any],
    spectrum: NDArray[Any],
    axes: list[int],
    is_forward: bool,
    threads: int = 0,
) -> None:
    """Transform along one to three axes. A real signal's spectrum is halved along the last.

    The arrays must be aligned, of one precision, and have positive strides. They may be the same
    memory, in the layouts of ferry/fft.h.
    """
    signal_size, spectrum_size = signal.itemsize, spectrum.itemsize
    layout = [
        (n, max(1, first // signal_size), max(1, second // spectrum_size))
        for n, first, second in zip(signal.shape, signal.strides, spectrum.strides)
    ]
    is_real = signal_size != spectrum_size
    order = sorted(axes, key=lambda axis: (not (is_real and axis == axes[-1]), layout[axis][1]))
    planned = [layout[axis] for axis in order]
    flags = _core.SINGLE if spectrum_size == 8 else 0

    # A call takes one axis of the batch, and its plan may take another. Any more are a loop here.
    *loops, batch = merged([axis for index, axis in enumerate(layout) if index not in axes])
    if loops and len(planned) < MOST_AXES:
        idle, batch = sorted([loops.pop(), batch], key=lambda axis: axis[1])
        planned.append(idle)
        flags |= _core.FFT_IDLE_LAST
    count, signal_distance, spectrum_distance = batch
    plan = plan_for(tuple(planned), _core.FFT_REAL if is_real else _core.FFT_COMPLEX, flags)
    signals, spectra = _core.address_of(signal), _core.address_of(spectrum)
    for steps in itertools.product(*(range(loop[0]) for loop in loops)):
        first, second = signals, spectra
        for step, loop in zip(steps, loops):
            first += step * loop[1] * signal_size
            second += step * loop[2] * spectrum_size
        plan.run(is_forward, count, first, signal_distance, second, spectrum_distance, threads)
