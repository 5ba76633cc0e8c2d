"""Sends PySCF's periodic FFTs and exact exchange through ferry."""

import functools
from typing import Any

from . import _core, _pyscf_exchange, scipy_backend
from ._patches import Patches

__all__ = ["disable", "enable"]

_patches = Patches("PySCF", "2.14")


def enable(*, keep_aos: bool = True) -> bool:
    """Make ferry do FFTDF's exchange matrix and pyscf.pbc.tools.fft and ifft, and return True.

    With `keep_aos`, the atomic orbitals' values on the grid stay from one exchange matrix to the
    next, while the process uses less than half of the FFTDF object's max_memory.

    With a release of PySCF that ferry does not know, warn, change nothing and return False.
    """
    import pyscf

    if not _patches.knows(pyscf.__version__):
        return False
    from pyscf.pbc.df import fft_jk
    from pyscf.pbc.tools import pbc

    _core.backend()  # A wrong FERRY_BACKEND should fail here, and not in the middle of a run.
    for name, is_forward in ("_fftn_wrapper", True), ("_ifftn_wrapper", False):
        hook = functools.partial(_transform, _patches.original(pbc, name), is_forward)
        _patches.replace(pbc, name, hook)
    own = _patches.original(fft_jk, "get_k_kpts")
    _patches.replace(
        fft_jk, "get_k_kpts", functools.partial(_pyscf_exchange.get_k_kpts, own, keep_aos)
    )
    return True


def disable() -> None:
    """Give PySCF its own transforms back. Without an earlier `enable` this does nothing."""
    _patches.restore()
    _pyscf_exchange.kept.clear()
    _pyscf_exchange.plan_for.cache_clear()


def _transform(original: Any, is_forward: bool, grids: Any) -> Any:
    from pyscf.lib import num_threads

    if scipy_backend._is_small(grids):
        return original(grids)
    workers = num_threads()
    result = scipy_backend._any_axes(is_forward, False, grids, axes=(1, 2, 3), workers=workers)
    return original(grids) if result is None or result is NotImplemented else result
