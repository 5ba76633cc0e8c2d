"""Checks the arrays of a call, and copies those whose layout ferry cannot take.

A field is one grid or one list of coefficients. A layout fits if each field is packed in C order,
and the fields follow each other at one distance.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _device
from ._core import Operand
from ._device import DeviceArray, Shape

Array = NDArray[Any] | DeviceArray


class Field:
    """The shape and type of one field."""

    def __init__(self, shape: Shape, dtype: np.dtype[Any]) -> None:
        self.shape, self.dtype = shape, dtype
        self.rank, self.size = len(shape), math.prod(shape)
        self.layout = _core.Layout(shape, dtype)


def is_negated(value: Any) -> bool:
    """Tell whether this is a PyTorch view such as z.conj().imag, whose sign DLPack would drop."""
    return hasattr(value, "is_neg") and bool(value.is_neg())


def as_array(value: Any, name: str, is_written: bool = False) -> Array:
    """Return a NumPy array or a DeviceArray, which is a view wherever `value` is an array."""
    if type(value) is np.ndarray or isinstance(value, DeviceArray):
        return value
    if hasattr(value, "__dlpack__") and not isinstance(value, np.ndarray):
        shown = value.resolve_neg() if is_negated(value) else value
        return _device.from_dlpack(shown, name, is_written)
    return np.asarray(value)


def on_host(array: Array) -> NDArray[Any]:
    """Return the array itself, or a copy of it if it is on a device."""
    return array.to_numpy() if isinstance(array, DeviceArray) else array


def distance_in(array: Array, field: Field) -> int | None:
    """Return the elements from one field's start to the next, or None if the layout does not fit."""
    size = field.dtype.itemsize
    if isinstance(array, np.ndarray):
        flags = array.flags
        if not flags.aligned:
            return None
        if flags.c_contiguous:
            return field.size
    elif array._owner.address % (size // 2 if field.dtype.kind == "c" else size):
        return None
    if 0 in array.shape:
        return field.size
    distance, expected = None, size
    for axis, (n, stride) in enumerate(zip(array.shape[::-1], array.strides[::-1])):
        if n == 1:
            continue
        if axis >= field.rank and distance is None and stride >= expected and stride % size == 0:
            distance, expected = stride // size, stride
        if stride != expected:
            return None
        expected *= n
    return field.size if distance is None else distance


def operand(given: Array, array: Array, field: Field, distance: int) -> Operand:
    """Return the operand for `array`, which is `given` or stands in for it."""
    address = array._address() if isinstance(array, DeviceArray) else _core.address_of(array)
    return field.layout.operand(given, array, array.shape[: -field.rank], address, distance)


def read(value: Any, name: str, field: Field, batched: bool = False) -> Operand:
    """Take an input: one field, or with `batched` any number along leading axes."""
    if usual := field.layout.packed(value, batched, False):
        return usual
    array = as_array(value, name)
    shape, distance = array.shape, None
    if array.dtype == field.dtype:
        distance = distance_in(array, field)
    else:
        check_conversion(array.dtype, name, field.dtype, isinstance(value, list | tuple))
    if (shape[-field.rank :] if batched else shape) != field.shape:
        wanted = f"(..., {', '.join(map(str, field.shape))})" if batched else field.shape
        raise ValueError(f"{name} must have shape {wanted}, not {shape}")
    if distance is None:
        return operand(array, np.array(on_host(array), field.dtype, order="C"), field, field.size)
    return operand(array, array, field, distance)


def check_conversion(given: np.dtype[Any], name: str, wanted: np.dtype[Any], is_list: bool) -> None:
    """Refuse to drop an imaginary part, or digits from an array that has a precision of its own."""
    if given.kind in "biu" or np.can_cast(given, wanted, "same_kind" if is_list else "safe"):
        return
    remedy = ""
    if given.kind == "c" and wanted.kind == "f":
        remedy = " Pass its real part if the imaginary one may be dropped."
    elif given.kind in "fc":
        remedy = " Convert it with astype if digits may be lost."
    raise TypeError(f"{name} must have dtype {wanted}, not {given}.{remedy}")


def written(
    out: Any,
    batch: Shape,
    field: Field,
    source: Operand,
    others: tuple[Operand | None, ...] = (),
    keep: float = 0.0,
    in_place: bool = False,
) -> Operand:
    """Take the array that a call writes. It is `out` itself where that fits, or else a new one.

    `source` is the input that decides where a new result lives, and with `in_place` ferry allows
    the output to be exactly that. `others` are the remaining inputs.
    """
    shape = batch + field.shape
    if out is None:
        if keep != 0:
            raise ValueError(f"keep is {keep}, but there is nothing to keep. Pass out too.")
        like = source.given
        new = (
            _device.empty(shape, field.dtype, like._device)
            if isinstance(like, DeviceArray)
            else np.empty(shape, field.dtype)
        )
        return field.layout.packed(new, True, True) or operand(new, new, field, field.size)
    array, direct = out, field.layout.packed(out, True, True)
    if direct is None or direct.batch != batch:
        array = checked_out(out, shape, field.dtype)
        distance = distance_in(array, field)
        direct = None if distance is None else operand(array, array, field, distance)
    if direct is not None:
        for other in others if in_place and direct.is_at(source) else (source, *others):
            if other is not None and direct.overlaps(other):
                break
        else:
            return direct
    copy = np.array(on_host(array), order="C") if keep != 0 else np.empty(shape, field.dtype)
    return operand(array, copy, field, field.size)


def finish(output: Operand, out: Any) -> Any:
    """Return what the caller gets, after filling `out` if ferry wrote elsewhere."""
    if out is None:
        return output.array
    given, array = output.given, output.array
    if array is not given:
        if isinstance(given, DeviceArray):
            given._assign(array)
        else:
            given[...] = array
    return out


def checked_out(out: Any, shape: Shape, dtype: np.dtype[Any]) -> Array:
    """Return `out` as an array, if it can hold a result of that shape and type."""
    if not hasattr(out, "__dlpack__"):
        raise TypeError(f"out must be an array, not {type(out).__name__}")
    if is_negated(out):
        raise ValueError("out is a negated view. Pass an array of its own, as resolve_neg() gives.")
    array = as_array(out, "out", is_written=True)
    if array.dtype != dtype:
        raise TypeError(f"out must have dtype {dtype}, not {array.dtype}")
    if array.shape != shape:
        raise ValueError(f"out must have shape {shape}, not {array.shape}")
    if not _device.is_writable(array):
        raise ValueError("out must be writable, but it is read-only")
    return array
