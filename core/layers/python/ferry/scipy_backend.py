"""A backend for scipy.fft: pass this module to scipy.fft.set_backend or set_global_backend.

It serves fft, fft2, fftn, rfft, rfft2, rfftn and their inverses, on host arrays of single or double
precision. It returns NotImplemented for anything else, which SciPy then does itself unless
only=True was given. Where ferry would not be the faster, it calls SciPy's own transform. That choice
depends on shapes and types alone, so a run can be repeated bit for bit.
"""

import functools
import math
import operator
import os
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _fft

__ua_domain__ = "numpy.scipy.fft"


def __ua_function__(method: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Run one of SciPy's functions, or return NotImplemented."""
    function = _FUNCTIONS.get(method.__name__)
    if function is None:
        result: Any = NotImplemented
    else:
        result = (
            None if _is_small(args[0] if args else kwargs.get("x")) else function(*args, **kwargs)
        )
    if result is None:
        return _scipy_backend().__ua_function__(method, args, kwargs)
    if result is NotImplemented:
        _keep_scipy_in_reach()
    return result


def _is_small(x: object) -> bool:
    """Tell whether the input is a list, or an array for which the way to ferry costs too much."""
    return x.size < 2**15 if isinstance(x, np.ndarray) else isinstance(x, list | tuple)


def _is_scipy_faster(x: NDArray[Any], is_real: bool, lengths: Collection[int]) -> bool:
    """Tell the large arrays that ferry may not gain on, even in a single call.

    SciPy halves the work of a complex transform whose input is real. A short transform, or a real
    one along one axis, is mostly moving memory. A plan costs as much as some tens of lines.
    """
    is_light = len(lengths) < 2 if is_real else x.dtype.kind != "c"
    return is_light or math.prod(lengths) < 64 or x.size < 128 * max(lengths)


@functools.cache
def _scipy_backend() -> Any:
    """Return SciPy's own backend. Declining a call would not do, since only=True forbids that."""
    from scipy.fft._backend import _ScipyBackend

    return _ScipyBackend


@functools.cache
def _keep_scipy_in_reach() -> None:
    """As the global backend, this one displaces SciPy's own, which is then tried only if listed."""
    import scipy.fft

    scipy.fft.register_backend("scipy")


def _one_axis(
    is_forward: bool, is_real: bool, x: Any, n: Any = None, axis: Any = -1, *more: Any, **named: Any
) -> Any:
    if n is not None and operator.index(n) < 1:
        raise ValueError(f"n must be positive, not {n}")
    if n is None and is_real and not is_forward and np.shape(x)[axis] == 1:
        raise ValueError("a spectrum of one point implies a length of 0. Pass n=1.")
    return _any_axes(is_forward, is_real, x, n, operator.index(axis), *more, **named)


def _two_axes(
    is_forward: bool,
    is_real: bool,
    x: Any,
    s: Any = None,
    axes: Any = (-2, -1),
    *more: Any,
    **named: Any,
) -> Any:
    return _any_axes(is_forward, is_real, x, s, axes, *more, **named)


def _any_axes(
    is_forward: bool,
    is_real: bool,
    x: Any,
    s: Any = None,
    axes: Any = None,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: object = None,
) -> Any:
    """Return the transform, NotImplemented if ferry has none, or None if SciPy's is the faster."""
    if plan is not None or (hasattr(x, "__dlpack__") and not isinstance(x, np.ndarray)):
        return NotImplemented
    x = np.asarray(x)
    if x.dtype.kind not in "biufc" or x.dtype.char in "gG":
        return NotImplemented
    if is_real and is_forward and x.dtype.kind == "c":
        raise TypeError(f"x must be real, not {x.dtype}. Use the complex transform.")
    lengths = _lengths(x.shape, s, axes, is_halved=is_real and not is_forward)
    if _is_scipy_faster(x, is_real, lengths.values()):
        return None
    scale = _scale(norm, is_forward, math.prod(lengths.values()))
    threads = _threads(workers)
    if not lengths:
        if is_real:
            raise ValueError("a real transform needs at least one axis, but axes is empty")
        return x
    # Fortran's order is C's with the axes reversed, and needs no copy either.
    if x.flags.fnc:
        lengths = {x.ndim - 1 - axis: n for axis, n in lengths.items()}
        return _transform(x.T, lengths, is_forward, is_real, scale, threads).T
    return _transform(x, lengths, is_forward, is_real, scale, threads)


def _transform(
    x: NDArray[Any],
    lengths: dict[int, int],
    is_forward: bool,
    is_real: bool,
    scale: float,
    threads: int,
) -> NDArray[Any]:
    real, complex_ = (np.float32, np.complex64) if x.dtype.char in "efF" else (float, complex)
    axes = list(lengths)
    signal_shape = [lengths.get(axis, n) for axis, n in enumerate(x.shape)]
    spectrum_shape = signal_shape.copy()
    if is_real:
        spectrum_shape[axes[-1]] = signal_shape[axes[-1]] // 2 + 1
    signal_type = real if is_real else complex_

    # The last axes go between the signal and the spectrum. Any others stay within the spectrum.
    last, others = axes[-_fft.MOST_AXES :], axes[: -_fft.MOST_AXES]
    groups = [others[i : i + _fft.MOST_AXES] for i in range(0, len(others), _fft.MOST_AXES)]
    result = (
        np.empty(spectrum_shape, complex_) if is_forward else np.empty(signal_shape, signal_type)
    )
    if result.size == 0:
        return result
    if is_forward:
        _fft.transform(_resized(x, signal_shape, signal_type), result, last, True, threads)
        for group in groups:
            _fft.transform(result, result, group, True, threads)
    else:
        spectrum = _resized(x, spectrum_shape, complex_)
        for group in groups:
            source, spectrum = spectrum, np.empty_like(spectrum)
            _fft.transform(spectrum, source, group, False, threads)
        _fft.transform(result, spectrum, last, False, threads)
    if scale != 1:
        parts = result.view(real)
        parts *= scale
    return result


def _resized(x: NDArray[Any], shape: list[int], dtype: Any) -> NDArray[Any]:
    """Return x in C order, cut or padded with zeros at the end of each axis."""
    if list(x.shape) == shape and x.flags.aligned:
        return np.ascontiguousarray(x, dtype)
    common = tuple(slice(min(pair)) for pair in zip(x.shape, shape))
    resized = np.zeros(shape, dtype)
    resized[common] = x[common]
    return resized


def _integers(value: Any, name: str) -> list[int]:
    try:
        return [operator.index(item) for item in (value if np.iterable(value) else [value])]
    except TypeError:
        raise ValueError(f"{name} must be an integer or integers, not {value!r}") from None


def _lengths(shape: tuple[int, ...], s: Any, axes: Any, is_halved: bool) -> dict[int, int]:
    """Return the signal's length along each axis that is transformed, in the caller's order."""
    rank = len(shape)
    sizes = None if s is None else _integers(s, "s")
    first = 0 if sizes is None else rank - len(sizes)
    if axes is None and first < 0:
        raise ValueError(f"s must have at most {rank} lengths, as x has {rank} axes, not {s}")
    given = list(range(first, rank)) if axes is None else _integers(axes, "axes")
    for axis in given:
        if not -rank <= axis < rank:
            raise np.exceptions.AxisError(axis, rank)
    if sizes is None:
        sizes = [shape[axis] for axis in given]
        if is_halved and sizes:
            sizes[-1] = 2 * (sizes[-1] - 1) or 1  # SciPy's irfftn takes one point as one.
    elif len(sizes) != len(given):
        raise ValueError(f"s must have a length for each of the axes {given}, not {sizes}")
    lengths = {axis % rank: shape[axis] if n == -1 else n for axis, n in zip(given, sizes)}
    if len(lengths) != len(given):
        raise ValueError(f"axes must all differ, not {given}")
    if any(n < 1 for n in lengths.values()):
        raise ValueError(f"each length must be positive, not {list(lengths.values())}")
    return lengths


def _scale(norm: str | None, is_forward: bool, points: int) -> float:
    if norm == "ortho":
        return 1 / math.sqrt(points)
    if norm not in (None, "backward", "forward"):
        raise ValueError(f"norm must be 'backward', 'ortho' or 'forward', not {norm!r}")
    return 1 / points if (norm == "forward") == is_forward else 1


def _threads(workers: int | None) -> int:
    """Return the most threads to use, by SciPy's rule. -1 means every processor."""
    if workers is None:
        import scipy.fft

        workers = int(scipy.fft.get_workers())
    processors = _processors()
    if operator.index(workers) == 0 or workers < -processors:
        raise ValueError(f"workers must be at least {-processors} and not 0, but it is {workers}")
    return min(workers, processors) if workers > 0 else processors + 1 + workers


@functools.cache
def _processors() -> int:
    return os.cpu_count() or 1


_FORMS: dict[str, Callable[..., Any]] = {"": _one_axis, "2": _two_axes, "n": _any_axes}
_FUNCTIONS = {
    f"{inverse}{real}fft{suffix}": functools.partial(form, not inverse, bool(real))
    for inverse in ("", "i")
    for real in ("", "r")
    for suffix, form in _FORMS.items()
}
