"""Arrays in device memory, and their passage through DLPack.

Every ferry call here starts after the work on the vendor's legacy default stream, and returns with
its result complete. So a producer is asked to order its work before that stream, and a consumer
has nothing to wait for.
"""

import itertools
import math
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

Shape = tuple[int, ...]
Number = np.number | np.bool

# DLPack's numbers for kinds of device, and for NumPy's kinds of number.
CPU, CUDA, CUDA_HOST, ROCM, ROCM_HOST, OTHER, CUDA_MANAGED = 1, 2, 3, 10, 11, 12, 13
DEVICE_TYPES = {"host": CPU, "cuda": CUDA, "hip": ROCM}
TYPE_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}
DTYPES = {
    (TYPE_CODES[dtype.kind], 8 * dtype.itemsize, 1): dtype
    for dtype in map(np.dtype, "?bhiqBHIQefdFD")
}


class DeviceArray:
    """An array in the backend's memory, which `to_device` and a plan's methods return.

    It has a `shape` and a `dtype`, and does no arithmetic. `to_numpy` copies it to the host, and
    another library's `from_dlpack` takes it without a copy. `copy.copy` and `copy.deepcopy` give a
    new array on the same device. A pickle holds the values, and loads onto the chosen device.
    """

    def __init__(
        self,
        owner: _core.Block | _core.Tensor,
        shape: Shape,
        strides: Shape,
        dtype: np.dtype[Number],
        device: int,
        is_mutable: bool = True,
    ) -> None:
        self._owner, self._device = owner, device
        self._shape, self._strides, self._dtype = shape, strides, dtype
        self._is_shared, self._is_mutable = False, is_mutable

    @property
    def shape(self) -> Shape:
        """The length of each axis."""
        return self._shape

    @property
    def strides(self) -> Shape:
        """The bytes from one element to the next along each axis."""
        return self._strides

    @property
    def dtype(self) -> np.dtype[Number]:
        """The type of the elements."""
        return self._dtype

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self._shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self._shape)

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("a DeviceArray with no axes has no len()")
        return self._shape[0]

    def __copy__(self) -> "DeviceArray":
        twin = empty(self.shape, self.dtype, self._device)
        if twin.strides == self.strides and self.size > 0:
            _core.copy(twin._address(), self._address(), self.size * self.dtype.itemsize)
        else:
            twin._assign(self.to_numpy())
        return twin

    def __deepcopy__(self, memo: object) -> "DeviceArray":
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return to_device, (self.to_numpy(),)

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, device={self._device})"

    def __array__(self, dtype: object = None, copy: object = None) -> NoReturn:
        raise TypeError("a DeviceArray is not host memory. Copy it with its method to_numpy().")

    def to_numpy(self) -> NDArray[Number]:
        """Return a copy in host memory."""
        if 0 in self.shape:
            return np.empty(self.shape, self.dtype)
        first, span = self._host_span()
        _core.copy(_core.address_of(span), self._address() + first, span.size)
        return np.ndarray(self.shape, self.dtype, span, -first, self.strides)

    def __dlpack_device__(self) -> tuple[int, int]:
        """Return DLPack's kind of device, and the device's index."""
        return DEVICE_TYPES.get(_core.device_api(), OTHER), self._device

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Return a DLPack capsule. The contents are complete, so any stream may use them."""
        device = self.__dlpack_device__()
        wanted = device if dl_device is None else tuple(dl_device)
        if wanted != device:
            if wanted != (CPU, 0) or copy is False:
                raise BufferError(f"this array is on DLPack's device {device}, not on {wanted}")
            on_host: NDArray[Any] = self.to_numpy()  # NumPy's stubs deny that booleans can pass.
            return on_host.__dlpack__(max_version=max_version)
        if copy:
            return self.__copy__().__dlpack__(max_version=max_version)
        size = self.dtype.itemsize
        strides = [stride // size for stride in self.strides]
        code = TYPE_CODES[self.dtype.kind]
        shared = _core.share(self, self._address(), self.shape, strides, code, 8 * size, device)
        self._is_shared = True
        return shared.__dlpack__(max_version=max_version)

    def _address(self) -> int:
        # A library that took this array may have queued work on it, on a stream unknown here.
        if self._is_shared:
            _core.synchronize()
        return self._owner.address

    def _host_span(self) -> tuple[int, NDArray[np.uint8]]:
        """Return the offset of the lowest byte, and host memory for it and those to the highest."""
        reaches = [(n - 1) * stride for n, stride in zip(self.shape, self.strides)]
        first = sum(reach for reach in reaches if reach < 0)
        return first, np.empty(sum(map(abs, reaches)) + self.dtype.itemsize, np.uint8)

    def _assign(self, values: NDArray[Number]) -> None:
        """Copy host values in, one gapless run at a time, as the gaps may be another array's."""
        if 0 in self.shape:
            return
        first, span = self._host_span()
        np.ndarray(self.shape, self.dtype, span, -first, self.strides)[...] = values
        run, steps = self.dtype.itemsize, []
        for stride, n in sorted(zip(map(abs, self.strides), self.shape)):
            if stride == run:
                run *= n
            else:
                steps.append([stride * i for i in range(n)])
        to, source = self._address() + first, _core.address_of(span)
        for offset in map(sum, itertools.product(*steps)):
            _core.copy(to + offset, source + offset, run)


def empty(shape: Shape, dtype: np.dtype[Number], device: int) -> DeviceArray:
    """Return an array in C order on that device, or with -1 on the chosen one."""
    block = _core.Block(math.prod(shape) * dtype.itemsize, device)
    strides = tuple(math.prod(shape[axis + 1 :]) * dtype.itemsize for axis in range(len(shape)))
    return DeviceArray(block, shape, strides, dtype, block.device)


def to_device(array: ArrayLike) -> DeviceArray:
    """Return a copy of a host array in the backend's memory, which on the host is ordinary memory."""
    values = np.asarray(array)
    dtype = values.dtype.newbyteorder("=")
    if dtype not in DTYPES.values():
        raise TypeError(f"array must hold numbers of at most double precision, not {values.dtype}")
    result = empty(values.shape, dtype, -1)
    result._assign(values)
    return result


def is_writable(array: NDArray[Number] | DeviceArray) -> bool:
    """Tell whether the array's owner lets it be changed."""
    if isinstance(array, np.ndarray):
        return array.flags.writeable
    owner = array._owner
    return array._is_mutable and (isinstance(owner, _core.Block) or owner.is_writable)


def takes_assignment(value: Any) -> bool:
    """Tell whether another library's array is mutable, by assigning to none of its elements."""
    try:
        value[..., :0] = 0
    except (TypeError, ValueError, RuntimeError, IndexError):
        return False
    return True


def from_dlpack(value: Any, name: str, is_written: bool) -> NDArray[Number] | DeviceArray:
    """Return a view of another library's array: a NumPy array if it is in host memory."""
    device_type, device = value.__dlpack_device__()
    if device_type in (CPU, CUDA_HOST, ROCM_HOST):
        return np.from_dlpack(value)
    foreign = ValueError(
        f"{name} is on a device of DLPack's type {int(device_type)}, whose memory backend "
        f"{_core.backend()} cannot use. Copy it to the host, or set FERRY_BACKEND to match."
    )
    ours = DEVICE_TYPES.get(_core.device_api(), OTHER)
    if ours != (CUDA if device_type == CUDA_MANAGED else device_type):
        raise foreign
    legacy_default_stream = 1 if ours == CUDA else 0
    try:
        capsule = value.__dlpack__(stream=legacy_default_stream, max_version=(1, 0))
    except TypeError:  # The producer is older than DLPack 1.0.
        capsule = value.__dlpack__(stream=legacy_default_stream)
    # Only a versioned capsule has a flag for read-only memory. JAX's has none, and is immutable.
    is_mutable = "dltensor_versioned" in repr(capsule) or (is_written and takes_assignment(value))
    tensor = _core.Tensor(capsule)
    if 0 not in tensor.shape and not _core.is_on_device(tensor.address):
        raise foreign
    if (dtype := DTYPES.get(tensor.type)) is None:
        raise TypeError(f"{name} must hold a type that NumPy has, not DLPack's {tensor.type}")
    strides = tuple(stride * dtype.itemsize for stride in tensor.strides)
    return DeviceArray(tensor, tuple(tensor.shape), strides, dtype, device, is_mutable)
