"""The plane-wave transform and its operators."""

import functools
from collections.abc import Iterable
from typing import Any, Literal, SupportsIndex, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from . import _core, _miller
from ._core import Operand
from ._device import DeviceArray
from ._operands import Field, as_array, check_conversion, finish, on_host, read, written
from ._types import (
    ApplyOptions,
    Coefficients,
    ConvolveOptions,
    Density,
    DensityOptions,
    ExchangeOptions,
    Grids,
    OnHost,
    Out,
    Readable,
    SupportsDLPack,
)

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
        miller: Readable,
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
    def grid_dtype(self) -> np.dtype[np.inexact]:
        """The type of a grid's values."""
        return self._grid.dtype

    @property
    def coefficient_dtype(self) -> np.dtype[np.complexfloating]:
        """The type of the coefficients."""
        return self._list.dtype

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self._options.items())
        return f"PwPlan({self.shape}, <{self._list.size} G vectors>, {options})"

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(type(self), **self._options), (self.shape, self._miller)  # type: ignore[arg-type]

    @overload
    def backward(self, c: Readable, *, out: Out, scale: float = 1.0) -> Out: ...
    @overload
    def backward(self, c: DeviceArray, *, out: None = None, scale: float = 1.0) -> DeviceArray: ...
    @overload
    def backward(self, c: OnHost, *, out: None = None, scale: float = 1.0) -> Grids: ...
    @overload
    def backward(
        self, c: Readable, *, out: None = None, scale: float = 1.0
    ) -> Grids | DeviceArray: ...
    def backward(
        self, c: Readable, *, out: SupportsDLPack | None = None, scale: float = 1.0
    ) -> Any:
        """Return the grids: the sum over G of c(G) exp(+iG.r)."""
        x = read(c, "c", self._list, True)
        y = written(out, x.batch, self._grid, x)
        self._plan.backward(x, y, number(scale))
        return finish(y, out)

    @overload
    def forward(self, grid: Readable, *, out: Out, scale: float = 1.0) -> Out: ...
    @overload
    def forward(
        self, grid: DeviceArray, *, out: None = None, scale: float = 1.0
    ) -> DeviceArray: ...
    @overload
    def forward(self, grid: OnHost, *, out: None = None, scale: float = 1.0) -> Coefficients: ...
    @overload
    def forward(
        self, grid: Readable, *, out: None = None, scale: float = 1.0
    ) -> Coefficients | DeviceArray: ...
    def forward(
        self, grid: Readable, *, out: SupportsDLPack | None = None, scale: float = 1.0
    ) -> Any:
        """Return the coefficients: the mean over the cells of grid(r) exp(-iG.r)."""
        x = read(grid, "grid", self._grid, True)
        y = written(out, x.batch, self._list, x)
        scale = number(scale) / self._grid.size
        self._plan.forward(x, y, scale)
        return finish(y, out)

    @overload
    def apply(
        self, v: Readable, c: Readable, *, out: Out, **options: Unpack[ApplyOptions]
    ) -> Out: ...
    @overload
    def apply(
        self, v: Readable, c: DeviceArray, *, out: None = None, **options: Unpack[ApplyOptions]
    ) -> DeviceArray: ...
    @overload
    def apply(
        self, v: Readable, c: OnHost, *, out: None = None, **options: Unpack[ApplyOptions]
    ) -> Coefficients: ...
    @overload
    def apply(
        self, v: Readable, c: Readable, *, out: None = None, **options: Unpack[ApplyOptions]
    ) -> Coefficients | DeviceArray: ...
    def apply(
        self,
        v: Readable,
        c: Readable,
        *,
        diagonal: Readable | None = None,
        output_plan: "PwPlan | None" = None,
        spinor: bool = False,
        out: SupportsDLPack | None = None,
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
            self._bands_of(x, "c", spinor)
            potential, kind = read(v, "v", self._spinor_grid), _core.FACTOR_SPINOR
        else:
            potential, kind = factor(v, "v", self._real_grid, self._grid)
        d = None if diagonal is None else read(diagonal, "diagonal", self._real_list)
        to = self if output_plan is None else output_plan
        field = self._list if to is self else self._field_on(to, "output_plan")
        if d is not None and to is not self:
            raise ValueError("a diagonal needs one list of G vectors. Drop it, or output_plan.")
        y = written(out, x.batch, field, x, (potential, d), keep, in_place=to is self)
        scale = number(scale) / self._grid.size
        self._plan.apply(x, y, potential, kind, d, to._plan, number(keep, "keep"), scale)
        return finish(y, out)

    @overload
    def density(
        self, c: Readable, weights: Readable = 1.0, *, out: Out, **options: Unpack[DensityOptions]
    ) -> Out: ...
    @overload
    def density(
        self,
        c: DeviceArray,
        weights: Readable = 1.0,
        *,
        out: None = None,
        **options: Unpack[DensityOptions],
    ) -> DeviceArray: ...
    @overload
    def density(
        self,
        c: OnHost,
        weights: Readable = 1.0,
        *,
        out: None = None,
        **options: Unpack[DensityOptions],
    ) -> Density: ...
    @overload
    def density(
        self,
        c: Readable,
        weights: Readable = 1.0,
        *,
        out: None = None,
        **options: Unpack[DensityOptions],
    ) -> Density | DeviceArray: ...
    def density(
        self,
        c: Readable,
        weights: Readable = 1.0,
        *,
        spinor: bool = False,
        out: SupportsDLPack | None = None,
        keep: float = 0.0,
        scale: float = 1.0,
    ) -> Any:
        """Return one real grid: the sum over the batch of weights * abs(backward(c))**2.

        `weights` broadcasts to the batch's shape. With `spinor`, `c` has shape (..., 2, nG), each
        pair has one weight, and the result is four grids: psi^H psi, then psi^H sigma psi.
        """
        x = read(c, "c", self._list, True)
        each = weights_for(weights, self._bands_of(x, "c", spinor))
        field = self._spinor_grid if spinor else self._real_grid
        kind = _core.FACTOR_SPINOR if spinor else _core.FACTOR_REAL
        y = written(out, (), field, x, (), keep)
        self._plan.density(x, y, kind, _core.address_of(each), number(keep, "keep"), number(scale))
        return finish(y, out)

    @overload
    def convolve(
        self, kernel: Readable, grid: Readable, *, out: Out, **options: Unpack[ConvolveOptions]
    ) -> Out: ...
    @overload
    def convolve(
        self,
        kernel: Readable,
        grid: DeviceArray,
        *,
        out: None = None,
        **options: Unpack[ConvolveOptions],
    ) -> DeviceArray: ...
    @overload
    def convolve(
        self,
        kernel: Readable,
        grid: OnHost,
        *,
        out: None = None,
        **options: Unpack[ConvolveOptions],
    ) -> Grids: ...
    @overload
    def convolve(
        self,
        kernel: Readable,
        grid: Readable,
        *,
        out: None = None,
        **options: Unpack[ConvolveOptions],
    ) -> Grids | DeviceArray: ...
    def convolve(
        self,
        kernel: Readable,
        grid: Readable,
        *,
        partner: Readable | None = None,
        out: SupportsDLPack | None = None,
        keep: float = 0.0,
        scale: float = 1.0,
    ) -> Any:
        """Return partner * backward(kernel * forward(conj(partner) * grid)).

        `kernel` has a real or complex number for each G, such as 4 pi / G^2. `partner` is one grid,
        and is 1 by default.
        """
        x = read(grid, "grid", self._grid, True)
        k, kind = factor(kernel, "kernel", self._real_list, self._list)
        p = None if partner is None else read(partner, "partner", self._grid)
        y = written(out, x.batch, self._grid, x, (k, p), keep, in_place=True)
        scale = number(scale) / self._grid.size
        self._plan.convolve(x, y, k, kind, p, number(keep, "keep"), scale)
        return finish(y, out)

    @overload
    def exchange(
        self, kernel: Readable, bands: Readable, *, out: Out, **options: Unpack[ExchangeOptions]
    ) -> Out: ...
    @overload
    def exchange(
        self,
        kernel: Readable,
        bands: DeviceArray,
        *,
        out: None = None,
        **options: Unpack[ExchangeOptions],
    ) -> DeviceArray: ...
    @overload
    def exchange(
        self,
        kernel: Readable,
        bands: OnHost,
        *,
        out: None = None,
        **options: Unpack[ExchangeOptions],
    ) -> Grids: ...
    @overload
    def exchange(
        self,
        kernel: Readable,
        bands: Readable,
        *,
        out: None = None,
        **options: Unpack[ExchangeOptions],
    ) -> Grids | DeviceArray: ...
    def exchange(
        self,
        kernel: Readable,
        bands: Readable,
        *,
        orbitals: Readable | None = None,
        weights: Readable = 1.0,
        band_plan: "PwPlan | None" = None,
        orbital_plan: "PwPlan | None" = None,
        spinor: bool = False,
        out: SupportsDLPack | None = None,
        orbital_out: SupportsDLPack | None = None,
        band_weights: Readable = 1.0,
        keep: float = 0.0,
        scale: float = 1.0,
    ) -> Any:
        """Return exact exchange: the sum over j of w[j] * convolve(kernel, bands, partner=phi[j]).

        This plan lists the G vectors of the pair densities, and `kernel` has a real number for
        each. The phi are `orbitals`, and the w are `weights`, which broadcast to their batch.
        Without `orbitals` the bands are the orbitals, which can halve the work.

        Both sets are grids. With `band_plan`, the bands and the result are coefficients on that
        plan's list instead, and `orbital_plan` does the same for the orbitals. With `spinor`, the
        last axis of each batch has length 2, and a pair's density sums both components.

        `orbital_out` also receives the result of the call with the two sets swapped, in which the
        bands have `band_weights`. That costs less than a second call.
        """
        k = read(kernel, "kernel", self._real_list)
        band, orbital = (
            self._field_on(band_plan, "band_plan"),
            self._field_on(orbital_plan, "orbital_plan"),
        )
        x = read(bands, "bands", band, True)
        phi = None if orbitals is None else read(orbitals, "orbitals", orbital, True)
        if phi is None and (orbital_plan is not None or orbital_out is not None):
            raise ValueError("orbital_plan and orbital_out need orbitals. Pass those too.")
        band_batch = self._bands_of(x, "bands", spinor)
        each = weights_for(
            weights, band_batch if phi is None else self._bands_of(phi, "orbitals", spinor)
        )
        y = written(out, x.batch, band, x, (k, phi), keep)

        # C has one scale, where each set with a plan needs the norm of its own forward transform.
        band_norm, orbital_norm = (
            1 if p is None else self._grid.size for p in (band_plan, orbital_plan)
        )
        back, swapped = None, each
        if phi is not None and orbital_out is not None:
            back = written(orbital_out, phi.batch, orbital, phi, (x, k, y), keep)
            swapped = weights_for(band_weights, band_batch, "band_weights")
            swapped *= band_norm / orbital_norm
        self._plan.exchange(
            x,
            y,
            None if band_plan is None else band_plan._plan,
            phi,
            back,
            None if orbital_plan is None else orbital_plan._plan,
            _core.address_of(each),
            _core.address_of(swapped),
            k,
            2 if spinor else 1,
            number(keep, "keep"),
            number(scale) / self._grid.size / band_norm,
        )
        if back is not None:
            finish(back, orbital_out)
        return finish(y, out)

    def _bands_of(self, x: Operand, name: str, spinor: bool) -> tuple[int, ...]:
        """Return the shape of the batch, without the axis of a spinor's two components."""
        if not spinor:
            return x.batch
        if self._options["real"]:
            raise ValueError("spinor=True needs complex grids, but the plan has real=True")
        if x.batch[-1:] != (2,):
            field = ", ".join(map(str, x.given.shape[len(x.batch) :]))
            raise ValueError(
                f"{name} must have shape (..., 2, {field}) for spinors, not {x.given.shape}"
            )
        return x.batch[:-1]

    def _field_on(self, other: "PwPlan | None", name: str) -> Field:
        """Return the list of another plan on the same grid, or without one the grid."""
        if other is None:
            return self._grid
        if not isinstance(other, PwPlan):
            raise TypeError(f"{name} must be a PwPlan, not {type(other).__name__}")
        if (other.shape, other.grid_dtype) != (self.shape, self.grid_dtype):
            raise ValueError(
                f"{name} must have {self.grid_dtype} grids of shape {self.shape}, "
                f"not {other.grid_dtype} grids of shape {other.shape}"
            )
        return other._list


def factor(value: Any, name: str, real: Field, widest: Field) -> tuple[Operand, int]:
    """Read a potential or a kernel as real numbers, unless it is complex."""
    if usual := real.layout.packed(value, False, False):
        return usual, _core.FACTOR_REAL
    array = as_array(value, name)
    is_complex = array.dtype.kind == "c"
    given = read(value if type(value) is list else array, name, widest if is_complex else real)
    return given, _core.FACTOR_COMPLEX if is_complex else _core.FACTOR_REAL


def weights_for(
    weights: Readable, bands: tuple[int, ...], name: str = "weights"
) -> NDArray[np.float64]:
    """Return a double for each band, in host memory."""
    given, each = on_host(as_array(weights, name)), np.empty(bands)
    if given.dtype != each.dtype:
        check_conversion(given.dtype, name, each.dtype, is_list=False)
    try:
        each[...] = given
    except ValueError:
        raise ValueError(f"{name} must broadcast to shape {bands}, not {given.shape}") from None
    return each


def number(value: Any, name: str = "scale") -> float:
    """Return a real number as a float. NumPy's complex scalars would lose a part in float()."""
    if type(value) is float:
        return value
    if np.ndim(value) != 0 or np.asarray(value).dtype.kind not in "biuf":
        raise TypeError(f"{name} must be a real number, not {value!r}")
    return float(value)
