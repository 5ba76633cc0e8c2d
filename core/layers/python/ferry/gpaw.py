"""Sends GPAW's plane-wave transforms through ferry.

Each hook stands in for one of GPAW's methods, whose arguments it takes after the original method.
It calls that original for a case that it does not serve. The originals do their transforms through
the lower hooks, so those still reach ferry.
"""

import functools
import math
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _core, _fft, _gpaw_hybrids
from ._patches import Patches
from ._plan import PwPlan

__all__ = ["disable", "enable"]

_patches = Patches("GPAW", "26.7")

# For each of GPAW's lists of plane waves, a plan for each grid that it was used with.
_plans: weakref.WeakKeyDictionary[Any, dict[Any, PwPlan | None]] = weakref.WeakKeyDictionary()


def enable() -> bool:
    """Make ferry do the transforms of GPAW's plane-wave mode, and return True.

    With a release of GPAW that ferry does not know, warn, change nothing and return False.
    """
    import gpaw

    if not _patches.knows(gpaw.__version__):
        return False
    from gpaw import fftw
    from gpaw.core.plane_waves import PWArray
    from gpaw.new.pw.hamiltonian import PWHamiltonian
    from gpaw.new.pw.hybrids import PWHybridHamiltonian

    _core.backend()  # A wrong FERRY_BACKEND should fail here, and not in the middle of a run.
    _hook(PWHamiltonian, "apply_local_potential", _apply_potential)
    _hook(PWArray, "abs_square", _add_density)
    _hook(fftw.FFTPlans, "ifft_sphere", _sphere_to_grid)
    _hook(fftw.FFTPlans, "fft_sphere", _grid_to_sphere)
    _hook(PWHybridHamiltonian, "_apply3", _add_pairs)
    for boxes in fftw.FFTWPlans, fftw.NumpyFFTPlans:
        _hook(boxes, "fft", functools.partial(_whole_box, True))
        _hook(boxes, "ifft", functools.partial(_whole_box, False))
    for legacy_boxes in fftw.FFTWPlan, fftw.NumpyFFTPlan:
        _hook(legacy_boxes, "execute", _legacy_box)
    _hook(fftw.FFTWPlans, "__init__", _plan_boxes)
    return True


def disable() -> None:
    """Give GPAW its own transforms back. Without an earlier `enable` this does nothing."""
    _patches.restore()
    _plans.clear()


def _hook(owner: type, name: str, hook: Callable[..., Any]) -> None:
    original = _patches.original(owner, name)

    @functools.wraps(original)
    def method(*args: Any, **kwargs: Any) -> Any:
        return hook(original, *args, **kwargs)

    _patches.replace(owner, name, method)


def _plan_for(waves: Any, shape: tuple[int, ...], grid_dtype: Any) -> PwPlan | None:
    """Return the plan for GPAW's list on that grid, or None if GPAW must handle the list itself."""
    dtype = np.dtype(grid_dtype)
    plans = _plans.setdefault(waves, {})
    if (shape, dtype) not in plans:
        miller, lengths = waves.indices_cG.T, np.array(shape)
        is_real = dtype.kind == "f"
        # At the edge of a grid GPAW has rules of its own: which lists it refuses, and for a real
        # grid which conjugates it implies.
        is_inside = (abs(miller) < lengths // 2).all()
        plans[shape, dtype] = (
            PwPlan(
                shape,
                miller,
                real=is_real,
                half=is_real,
                precision="single" if dtype.char in "fF" else "double",
            )
            if is_inside and dtype == np.dtype(waves.dtype)
            else None
        )
    return plans[shape, dtype]


def _is_local(array: Any) -> bool:
    """Tell whether this rank has the whole of each field, in host memory."""
    return array.desc.comm.size == 1 and isinstance(array.data, np.ndarray)


def _in_precision(plan: PwPlan, values: Any) -> Any:
    """Return the values in the plan's precision, as GPAW mixes precisions freely."""
    dtype = plan.coefficient_dtype
    return np.asarray(values, dtype if np.iscomplexobj(values) else dtype.char.lower())


def _apply_potential(original: Any, self: Any, vt_R: Any, psit_nG: Any, out: Any) -> None:
    waves = psit_nG.desc
    is_local = _is_local(psit_nG) and _is_local(vt_R) and out.data.dtype == psit_nG.data.dtype
    plan = _plan_for(waves, vt_R.data.shape, waves.dtype) if is_local else None
    if plan is None:
        original(self, vt_R, psit_nG, out)
        return
    kinetic = _in_precision(plan, waves.ekin_G)
    plan.apply(_in_precision(plan, vt_R.data), psit_nG.data, diagonal=kinetic, out=out.data)


def _add_density(original: Any, self: Any, weights: Any, out: Any, _slow: bool = False) -> None:
    is_local = _is_local(self) and _is_local(out) and self.data.ndim == 2
    plan = _plan_for(self.desc, out.data.shape, self.desc.dtype) if is_local else None
    if plan is None or len(weights) != len(self.data):
        original(self, weights, out, _slow)
        return
    occupied = np.flatnonzero(weights)
    bands = slice(occupied[-1] + 1 if occupied.size else 0)
    out.data += plan.density(self.data[bands], weights[bands])


def _sphere_to_grid(original: Any, self: Any, coef_G: Any, pw: Any, out_R: Any = None) -> None:
    box = self.tmp_R
    plan = None if coef_G is None else _plan_for(pw, box.shape, box.dtype)
    if plan is None:
        original(self, coef_G, pw, out_R)
    elif out_R is None:
        plan.backward(_in_precision(plan, coef_G), out=box)
    elif _is_local(out_R) and out_R.data.dtype == box.dtype:
        plan.backward(_in_precision(plan, coef_G), out=out_R.data)
    else:
        out_R.scatter_from(plan.backward(_in_precision(plan, coef_G)))


def _grid_to_sphere(original: Any, self: Any, in_R: Any, pw: Any) -> Any:
    plan = _plan_for(pw, self.tmp_R.shape, self.tmp_R.dtype)
    if plan is None:
        return original(self, in_R, pw)
    return plan.forward(_in_precision(plan, np.asarray(in_R.data)))


def _add_pairs(
    original: Any,
    self: Any,
    pw: Any,
    kernel: Any,
    orbitals: Any,
    bands: Any,
    projections: Any,
    result: Any,
    *more: Any,
) -> Any:
    arguments = self, pw, kernel, orbitals, bands, projections, result, *more
    grids = bands.data
    if _is_local(result) and grids.dtype.char in "dD" and len(grids) > 0:
        waves, pairs = (_plan_for(desc, grids.shape[1:], grids.dtype) for desc in (result.desc, pw))
        if waves is not None and pairs is not None:
            return _gpaw_hybrids.add_pairs(waves, pairs, *arguments)
    return original(*arguments)


def _stays_with_gpaw(points: int) -> bool:
    """Tell the whole boxes on which FFTW can be as fast as ferry: small ones, and powers of two."""
    return points < 32**3 or points.bit_count() == 1


def _plan_boxes(
    original: Any, self: Any, size_c: Any, dtype: Any, *flags: Any, **named: Any
) -> None:
    from gpaw.fftw import ESTIMATE

    # FFTW need not spend time measuring plans that will not run.
    if not _stays_with_gpaw(int(math.prod(size_c))):
        flags, named = (ESTIMATE,), {}
    original(self, size_c, dtype, *flags, **named)


def _whole_box(is_forward: bool, original: Any, self: Any) -> None:
    if _stays_with_gpaw(self.tmp_R.size):
        original(self)
    else:
        _fft.transform(self.tmp_R, self.tmp_Q, [0, 1, 2], is_forward)


def _legacy_box(original: Any, self: Any) -> None:
    source, target = self.in_R, self.out_R
    is_forward = self.sign < 0 if source.dtype == target.dtype else source.dtype.kind == "f"
    signal, spectrum = (source, target) if is_forward else (target, source)
    if _stays_with_gpaw(signal.size):
        original(self)
    else:
        _fft.transform(signal, spectrum, [0, 1, 2], is_forward)
