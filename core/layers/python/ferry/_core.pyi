from collections.abc import Sequence
from typing import Any

SINGLE: int
ON_HOST: int
PW_REAL: int
PW_REAL_HALF: int
PW_COMPLEX: int
FFT_REAL: int
FFT_IDLE_LAST: int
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

class Operand:
    given: Any
    array: Any
    batch: tuple[int, ...]
    def is_at(self, other: Operand, /) -> bool: ...
    def overlaps(self, other: Operand, /) -> bool: ...

class Layout:
    def __init__(self, shape: Sequence[int], dtype: object, /) -> None: ...
    def operand(
        self, given: object, array: object, batch: tuple[int, ...], address: int, distance: int, /
    ) -> Operand: ...
    def packed(self, value: object, batched: bool, written: bool, /) -> Operand | None: ...

class PwPlan:
    def __init__(
        self, n: Sequence[int], count: int, miller: int, kind: int, flags: int, /
    ) -> None: ...
    def forward(self, source: Operand, to: Operand, scale: float, /) -> None: ...
    def backward(self, source: Operand, to: Operand, scale: float, /) -> None: ...
    def apply(
        self,
        source: Operand,
        to: Operand,
        potential: Operand,
        kind: int,
        diagonal: Operand | None,
        output_plan: PwPlan,
        keep: float,
        scale: float,
        /,
    ) -> None: ...
    def density(
        self, source: Operand, to: Operand, kind: int, weights: int, keep: float, scale: float, /
    ) -> None: ...
    def convolve(
        self,
        source: Operand,
        to: Operand,
        kernel: Operand,
        kind: int,
        partner: Operand | None,
        keep: float,
        scale: float,
        /,
    ) -> None: ...
    def exchange(
        self,
        source: Operand,
        to: Operand,
        band_plan: PwPlan | None,
        orbitals: Operand | None,
        orbital_output: Operand | None,
        orbital_plan: PwPlan | None,
        weights: int,
        band_weights: int,
        kernel: Operand,
        components: int,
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
