"""Plane-wave transforms on a backend chosen at run time.

`PwPlan` transforms between a grid and a list of G vectors, which `g_vectors` can make.
`scipy_backend`, `gpaw` and `pyscf` send the transforms of those packages through ferry.
"""

# NumPy comes first. In a conda environment it loads the C++ runtime that SciPy needs, where the
# extension might load the system's older one.
import numpy  # noqa: F401

from . import _core, gpaw, pyscf, scipy_backend
from ._device import DeviceArray, to_device
from ._miller import g_vectors
from ._plan import PwPlan

__all__ = [
    "DeviceArray",
    "PwPlan",
    "backend",
    "g_vectors",
    "gpaw",
    "pyscf",
    "scipy_backend",
    "to_device",
]
__version__ = _core.version()


def backend() -> str:
    """Return the name of the backend in use, such as "host" or "cuda".

    The variable FERRY_BACKEND chooses it, once for the process, at the first call that needs one.
    Importing ferry does not choose.
    """
    return _core.backend()
