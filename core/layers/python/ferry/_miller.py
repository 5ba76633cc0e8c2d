"""Lists of G vectors, as Miller indices whose columns follow the grid's axes."""

import math
import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._operands import as_array, on_host


def g_vectors(
    cell: ArrayLike, ecut: float, *, k: ArrayLike = (0, 0, 0), half: bool = False
) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """List the G vectors with |G + k|^2 / 2 <= ecut, shortest G + k first.

    The rows of `cell` are the lattice vectors. With those in bohr, `ecut` is in hartree. `k` is in
    units of the reciprocal vectors. `half` keeps one of each pair G, -G, and needs k = 0.

    Returns the Miller indices of G and the Cartesian vectors G + k, both of shape (nG, 3).
    """
    lattice, shift = np.asarray(cell, float), np.asarray(k, float)
    if lattice.shape != (3, 3):
        raise ValueError(f"cell must have shape (3, 3), not {lattice.shape}")
    if not np.isfinite(lattice).all() or np.linalg.matrix_rank(lattice) < 3:
        raise ValueError(f"cell must have three independent rows, not {lattice.tolist()}")
    if shift.shape != (3,) or not np.isfinite(shift).all():
        raise ValueError(f"k must be three finite numbers, not {shift.tolist()}")
    if not 0 <= ecut < math.inf:
        raise ValueError(f"ecut must be finite and not negative, not {ecut}")
    if half and shift.any():
        raise ValueError(f"half=True needs k = 0, not {shift.tolist()}")

    # Rounding must not split a shell that lies exactly on the cutoff.
    longest = math.sqrt(2 * ecut) * (1 + 1e-13)
    reach = longest * np.linalg.norm(lattice, axis=1) / (2 * np.pi)
    ranges = [np.arange(math.ceil(-r - s), math.floor(r - s) + 1) for r, s in zip(reach, shift)]
    miller = np.stack(np.meshgrid(*ranges, indexing="ij"), axis=-1).reshape(-1, 3)
    if half:
        miller = miller[np.sign(miller) @ (1, 2, 4) >= 0]
    vectors = (miller + shift) @ (2 * np.pi * np.linalg.inv(lattice).T)
    lengths = np.linalg.norm(vectors, axis=1)
    inside = np.flatnonzero(lengths <= longest)
    order = inside[np.argsort(lengths[inside], kind="stable")]
    return miller[order].astype(np.int32), vectors[order]


def checked_shape(shape: Iterable[SupportsIndex]) -> tuple[int, ...]:
    """Return a grid's shape as three positive integers."""
    try:
        lengths = tuple(map(operator.index, shape))
    except TypeError:
        raise TypeError(f"shape must be three integers, not {shape!r}") from None
    if len(lengths) != 3 or not all(0 < n < 2**31 for n in lengths):
        raise ValueError(f"shape must be three positive 32-bit integers, not {lengths}")
    return lengths


def checked_miller(miller: object, shape: tuple[int, ...]) -> NDArray[np.int32]:
    """Return a read-only copy of a list whose indices all lie on the grid."""
    given = on_host(as_array(miller, "miller"))
    if given.ndim != 2 or given.shape[1] != 3:
        raise ValueError(f"miller must have shape (nG, 3), not {given.shape}")
    if given.dtype.kind not in "iu":
        raise TypeError(
            f"miller must have an integer dtype, not {given.dtype}. "
            "Convert whole numbers with np.rint(miller).astype(int)."
        )
    lengths = np.array(shape)
    outside = (given <= -lengths) | (given >= lengths)
    if outside.any():
        row, axis = np.argwhere(outside)[0]
        raise ValueError(
            f"{describe(given, row)} is outside the grid {shape}: column {axis} must be from "
            f"{1 - shape[axis]} to {shape[axis] - 1}."
        )
    copy = given.astype(np.int32)
    copy.flags.writeable = False
    return copy


def find_repeat(miller: NDArray[np.int32], shape: tuple[int, ...], half: bool) -> str | None:
    """Describe the first two rows that share a cell. ferry's own text has the axes reversed."""
    rows: dict[tuple[int, ...], int] = {}
    for row, index in enumerate(miller.tolist()):
        cell = tuple(h % n for h, n in zip(index, shape))
        mirror = tuple(-h % n for h, n in zip(index, shape))
        if cell in rows:
            return (
                f"{describe(miller, rows[cell])} and {describe(miller, row)} name the same cell of "
                f"the grid {shape}. Drop one, or use a larger grid."
            )
        if half and mirror in rows:
            return (
                f"{describe(miller, rows[mirror])} and {describe(miller, row)} are G and -G on the "
                f"grid {shape}. half=True takes one of each pair: drop one, or pass half=False."
            )
        rows[cell] = row
    return None


def describe(miller: NDArray[Any], row: int) -> str:
    """Name one row of a list in a message."""
    return f"miller[{row}] = {tuple(miller[row].tolist())}"
