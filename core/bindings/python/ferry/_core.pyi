from collections.abc import Sequence
from typing import Any

SINGLE: int
ON_HOST: int
PW_REAL: int
PW_REAL_HALF: int
PW_COMPLEX: int
FFT_REAL: int
FFT_COMPLEX: int
FACTOR_REAL: int
FACTOR_COMPLEX: int
FACTOR_SPINOR: int

def version() -> str: ...
def backend() -> str: ...
def device_api() -> str: ...
def synchronize() -> None: ...
def address_of(array: object, /) -> int: ...
def is_on_device(address: int, /) -> bool: ...
def copy(to: int, source: int, size: int, /) -> None: ...
def share(
    owner: object,
    address: int,
    shape: Sequence[int],
    strides: Sequence[int],
    code: int,
    bits: int,
    device: tuple[int, int],
    /,
) -> Any: ...

class Block:
    address: int
    device: int
    def __init__(self, size: int, device: int, /) -> None: ...

class Tensor:
    address: int
    is_writable: bool
    shape: list[int]
    strides: list[int]
    type: tuple[int, int, int]
    def __init__(self, capsule: object, /) -> None: ...

class PwPlan:
    def __init__(
        self, n: Sequence[int], count: int, miller: int, kind: int, flags: int, /
    ) -> None: ...
    def forward(
        self, count: int, source: int, source_distance: int, to: int, distance: int, scale: float, /
    ) -> None: ...
    def backward(
        self, count: int, source: int, source_distance: int, to: int, distance: int, scale: float, /
    ) -> None: ...
    def apply(
        self,
        count: int,
        source: int,
        source_distance: int,
        to: int,
        distance: int,
        potential: int,
        kind: int,
        diagonal: int,
        output_plan: PwPlan,
        keep: float,
        scale: float,
        /,
    ) -> None: ...
    def density(
        self,
        count: int,
        source: int,
        source_distance: int,
        to: int,
        kind: int,
        weights: int,
        keep: float,
        scale: float,
        /,
    ) -> None: ...
    def convolve(
        self,
        count: int,
        source: int,
        source_distance: int,
        to: int,
        distance: int,
        kernel: int,
        kind: int,
        partner: int,
        keep: float,
        scale: float,
        /,
    ) -> None: ...

class FftPlan:
    def __init__(
        self,
        rank: int,
        n: Sequence[int],
        signal_stride: Sequence[int],
        spectrum_stride: Sequence[int],
        kind: int,
        flags: int,
        /,
    ) -> None: ...
    def run(
        self,
        is_forward: bool,
        count: int,
        signals: int,
        signal_distance: int,
        spectra: int,
        spectrum_distance: int,
        threads: int,
        /,
    ) -> None: ...
