"""The plane-wave transform and its operators."""

import functools
from collections.abc import Iterable
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _core, _miller
from ._core import Operand
from ._operands import Field, as_array, check_conversion, finish, on_host, read, written

PRECISIONS = {"double": (np.float64, np.complex128), "single": (np.float32, np.complex64)}


class PwPlan:
    """The transform between grids of `shape`, in C order, and coefficients at a list of G vectors.

    `miller` holds a row of three integers for each G, and its columns follow `shape`. An index h
    is valid for -n < h < n and wraps modulo n. No two rows may name one cell.

    With `real` the grids are real, and `backward` gives the real part of its sum. With `half` too,
    the list has one of each pair G, -G, and implies the conjugate at the other. `precision` is
    that of every array. With `on_host` the CPU runs this plan, whichever backend was chosen.

    The methods take NumPy arrays, and any array that supports DLPack. Leading axes are a batch.
    A result is a `DeviceArray` if the coefficients or grids were on a device, and otherwise a NumPy
    array. Given `out`, a method writes there and returns it, and `out` may overlap the inputs.
    `scale` multiplies the transformed term, and `keep * out` is added to an operator's result.

    Threads may share a plan, and a plan can be pickled.
    """

    def __init__(
        self,
        shape: Iterable[SupportsIndex],
        miller: Any,
        *,
        real: bool = False,
        half: bool = False,
        precision: Literal["double", "single"] = "double",
        on_host: bool = False,
    ) -> None:
        if precision not in PRECISIONS:
            raise ValueError(f"precision must be 'double' or 'single', not {precision!r}")
        if half and not real:
            raise ValueError("half=True is for real grids. Pass real=True too.")
        shape = _miller.checked_shape(shape)
        self._miller = _miller.checked_miller(miller, shape)
        self._options = {"real": real, "half": half, "precision": precision, "on_host": on_host}

        real_type, complex_type = map(np.dtype, PRECISIONS[precision])
        self._grid = Field(shape, real_type if real else complex_type)
        self._real_grid = Field(shape, real_type)
        self._spinor_grid = Field((4, *shape), real_type)
        self._list = Field((len(self._miller),), complex_type)
        self._real_list = Field(self._list.shape, real_type)

        kind = _core.PW_REAL_HALF if half else _core.PW_REAL if real else _core.PW_COMPLEX
        flags = (_core.SINGLE if precision == "single" else 0) | (_core.ON_HOST if on_host else 0)
        fastest_first = np.ascontiguousarray(self._miller[:, ::-1])
        address = _core.address_of(fastest_first)
        try:
            self._plan = _core.PwPlan(shape[::-1], len(fastest_first), address, kind, flags)
        except ValueError:
            if repeat := _miller.find_repeat(self._miller, shape, half):
                raise ValueError(repeat) from None
            raise

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one grid."""
        return self._grid.shape

    @property
    def miller(self) -> NDArray[np.int32]:
        """The list of G vectors, read-only."""
        return self._miller

    @property
    def grid_dtype(self) -> np.dtype[Any]:
        """The type of a grid's values."""
        return self._grid.dtype

    @property
    def coefficient_dtype(self) -> np.dtype[Any]:
        """The type of the coefficients."""
        return self._list.dtype

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self._options.items())
        return f"PwPlan({self.shape}, <{self._list.size} G vectors>, {options})"

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(type(self), **self._options), (self.shape, self._miller)  # type: ignore[arg-type]

    def backward(self, c: Any, *, out: Any = None, scale: float = 1.0) -> Any:
        """Return the grids: the sum over G of c(G) exp(+iG.r)."""
        x = read(c, "c", self._list, True)
        y = written(out, x.batch, self._grid, x)
        self._plan.backward(x, y, number(scale))
        return finish(y, out)

    def forward(self, grid: Any, *, out: Any = None, scale: float = 1.0) -> Any:
        """Return the coefficients: the mean over the cells of grid(r) exp(-iG.r)."""
        x = read(grid, "grid", self._grid, True)
        y = written(out, x.batch, self._list, x)
        scale = number(scale) / self._grid.size
        self._plan.forward(x, y, scale)
        return finish(y, out)

    def apply(
        self,
        v: Any,
        c: Any,
        *,
        diagonal: Any = None,
        output_plan: "PwPlan | None" = None,
        spinor: bool = False,
        out: Any = None,
        keep: float = 0.0,
        scale: float = 1.0,
    ) -> Any:
        """Return forward(v * backward(c)) + diagonal * c.

        The potential `v` is one grid, which must be real if the plan is. `diagonal` has a real
        number for each G, such as the kinetic energy. `output_plan` does the forward transform, to
        another list on the same grid, and excludes a diagonal. With `spinor`, `c` has shape
        (..., 2, nG), and `v` is the four real grids (v, bx, by, bz) of v + b.sigma.
        """
        x = read(c, "c", self._list, True)
        if spinor:
            self._check_spinors(x)
            potential, kind = read(v, "v", self._spinor_grid), _core.FACTOR_SPINOR
        else:
            potential, kind = factor(v, "v", self._real_grid, self._grid)
        d = None if diagonal is None else read(diagonal, "diagonal", self._real_list)
        to = self if output_plan is None else self._checked_output_plan(output_plan, d)
        y = written(out, x.batch, to._list, x, (potential, d), keep, in_place=to is self)
        scale = number(scale) / self._grid.size
        self._plan.apply(x, y, potential, kind, d, to._plan, number(keep, "keep"), scale)
        return finish(y, out)

    def density(
        self,
        c: Any,
        weights: Any = 1.0,
        *,
        spinor: bool = False,
        out: Any = None,
        keep: float = 0.0,
        scale: float = 1.0,
    ) -> Any:
        """Return one real grid: the sum over the batch of weights * abs(backward(c))**2.

        `weights` broadcasts to the batch's shape. With `spinor`, `c` has shape (..., 2, nG), each
        pair has one weight, and the result is four grids: psi^H psi, then psi^H sigma psi.
        """
        x = read(c, "c", self._list, True)
        bands, field, kind = x.batch, self._real_grid, _core.FACTOR_REAL
        if spinor:
            self._check_spinors(x)
            bands, field, kind = x.batch[:-1], self._spinor_grid, _core.FACTOR_SPINOR
        each = band_weights(weights, bands)
        y = written(out, (), field, x, (), keep)
        self._plan.density(x, y, kind, _core.address_of(each), number(keep, "keep"), number(scale))
        return finish(y, out)

    def convolve(
        self,
        kernel: Any,
        grid: Any,
        *,
        partner: Any = None,
        out: Any = None,
        keep: float = 0.0,
        scale: float = 1.0,
    ) -> Any:
        """Return partner * backward(kernel * forward(conj(partner) * grid)).

        `kernel` has a real or complex number for each G, such as 4 pi / G^2. `partner` is one grid,
        such as the occupied orbital of exact exchange, and is 1 by default.
        """
        x = read(grid, "grid", self._grid, True)
        k, kind = factor(kernel, "kernel", self._real_list, self._list)
        p = None if partner is None else read(partner, "partner", self._grid)
        y = written(out, x.batch, self._grid, x, (k, p), keep, in_place=True)
        scale = number(scale) / self._grid.size
        self._plan.convolve(x, y, k, kind, p, number(keep, "keep"), scale)
        return finish(y, out)

    def _check_spinors(self, c: Operand) -> None:
        if self._options["real"]:
            raise ValueError("spinor=True needs complex grids, but the plan has real=True")
        if c.batch[-1:] != (2,):
            raise ValueError(
                f"c must have shape (..., 2, {self._list.size}) for spinors, not {c.given.shape}"
            )

    def _checked_output_plan(self, other: "PwPlan", diagonal: Operand | None) -> "PwPlan":
        if not isinstance(other, PwPlan):
            raise TypeError(f"output_plan must be a PwPlan, not {type(other).__name__}")
        if (other.shape, other.grid_dtype) != (self.shape, self.grid_dtype):
            raise ValueError(
                f"output_plan must have {self.grid_dtype} grids of shape {self.shape}, "
                f"not {other.grid_dtype} grids of shape {other.shape}"
            )
        if diagonal is not None and other is not self:
            raise ValueError("a diagonal needs one list of G vectors. Drop it, or output_plan.")
        return other


def factor(value: Any, name: str, real: Field, widest: Field) -> tuple[Operand, int]:
    """Read a potential or a kernel as real numbers, unless it is complex."""
    if usual := real.layout.packed(value, False, False):
        return usual, _core.FACTOR_REAL
    array = as_array(value, name)
    is_complex = array.dtype.kind == "c"
    given = read(value if type(value) is list else array, name, widest if is_complex else real)
    return given, _core.FACTOR_COMPLEX if is_complex else _core.FACTOR_REAL


def band_weights(weights: Any, bands: tuple[int, ...]) -> NDArray[np.float64]:
    """Return a double for each band, in host memory."""
    given, each = on_host(as_array(weights, "weights")), np.empty(bands)
    if given.dtype != each.dtype:
        check_conversion(given.dtype, "weights", each.dtype, is_list=False)
    try:
        each[...] = given
    except ValueError:
        raise ValueError(f"weights must broadcast to shape {bands}, not {given.shape}") from None
    return each


def number(value: Any, name: str = "scale") -> float:
    """Return a real number as a float. NumPy's complex scalars would lose a part in float()."""
    if type(value) is float:
        return value
    if np.ndim(value) != 0 or np.asarray(value).dtype.kind not in "biuf":
        raise TypeError(f"{name} must be a real number, not {value!r}")
    return float(value)
