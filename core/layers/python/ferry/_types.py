"""The types of the arrays and options that a plan's methods take and return."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypedDict, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from ._plan import PwPlan


class SupportsDLPack(Protocol):
    """An array of NumPy, ferry or another library, on the host or on a device."""

    def __dlpack_device__(self) -> tuple[Any, int]: ...


# Any input, and those that are sure to give a NumPy array as the result.
Readable: TypeAlias = ArrayLike | SupportsDLPack
OnHost: TypeAlias = NDArray[np.number | np.bool] | Sequence[Any]
# What is passed as `out`, and so returned.
Out = TypeVar("Out", bound=SupportsDLPack)

# A plan's options decide the precision, and whether its grids are real.
Grids: TypeAlias = NDArray[np.inexact]
Coefficients: TypeAlias = NDArray[np.complexfloating]
Density: TypeAlias = NDArray[np.floating]


class OperatorOptions(TypedDict, total=False):
    """The keywords of every operator, other than `out`."""

    keep: float
    scale: float


class DensityOptions(OperatorOptions, total=False):
    """The keywords of `density`."""

    spinor: bool


class ApplyOptions(DensityOptions, total=False):
    """The keywords of `apply`."""

    diagonal: Readable | None
    output_plan: "PwPlan | None"


class ConvolveOptions(OperatorOptions, total=False):
    """The keywords of `convolve`."""

    partner: Readable | None


class ExchangeOptions(DensityOptions, total=False):
    """The keywords of `exchange`."""

    orbitals: Readable | None
    weights: Readable
    band_plan: "PwPlan | None"
    orbital_plan: "PwPlan | None"
    orbital_out: SupportsDLPack | None
    band_weights: Readable
