"""What a type checker must infer for a user's calls. test_package.py runs mypy on this."""

from typing import assert_type

import numpy as np
from numpy.typing import ArrayLike, NDArray

import ferry


def calls(
    plan: ferry.PwPlan, c: NDArray[np.complex128], there: ferry.DeviceArray, unknown: ArrayLike
) -> None:
    assert_type(plan.backward(c), NDArray[np.inexact])
    assert_type(plan.forward(plan.backward([1j])), NDArray[np.complexfloating])
    assert_type(plan.density(c, 2.0, spinor=True), NDArray[np.floating])
    assert_type(plan.apply(c, there, diagonal=[1.0]), ferry.DeviceArray)
    assert_type(plan.convolve(c, there, out=c, keep=1), NDArray[np.complex128])
    assert_type(plan.exchange(c, unknown, orbitals=there), NDArray[np.inexact] | ferry.DeviceArray)
    plan.backward(c, out=[0j])  # type: ignore[call-overload]
    plan.exchange(c, c, band_plan=c)  # type: ignore[call-overload]
