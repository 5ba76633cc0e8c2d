"""Sends PySCF's periodic FFTs through ferry."""

import functools
from typing import Any

from . import _core, scipy_backend
from ._patches import Patches

__all__ = ["disable", "enable"]

_patches = Patches("PySCF", "2.14")


def enable() -> bool:
    """Make ferry do the transforms behind pyscf.pbc.tools.fft and ifft, and return True.

    With a release of PySCF that ferry does not know, warn, change nothing and return False.
    """
    import pyscf

    if not _patches.knows(pyscf.__version__):
        return False
    from pyscf.pbc.tools import pbc

    _core.backend()  # A wrong FERRY_BACKEND should fail here, and not in the middle of a run.
    for name, is_forward in ("_fftn_wrapper", True), ("_ifftn_wrapper", False):
        hook = functools.partial(_transform, _patches.original(pbc, name), is_forward)
        _patches.replace(pbc, name, hook)
    return True


def disable() -> None:
    """Give PySCF its own transforms back. Without an earlier `enable` this does nothing."""
    _patches.restore()


def _transform(original: Any, is_forward: bool, grids: Any) -> Any:
    from pyscf.lib import num_threads

    workers = num_threads()
    result = scipy_backend._any_axes(is_forward, False, grids, axes=(1, 2, 3), workers=workers)
    return original(grids) if result is NotImplemented else result
