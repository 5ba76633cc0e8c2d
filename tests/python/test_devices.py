"""Device arrays and DLPack. On sim, queued work runs only when something waits for it."""

import copy
import ctypes
import gc
import pickle

import numpy as np
import pytest
from oracle import Case, assert_close

import ferry

on_sim = pytest.mark.skipif(ferry.backend() != "sim", reason="needs the simulated GPU")
on_host = pytest.mark.skipif(ferry.backend() != "host", reason="needs the host backend")
library = ctypes.CDLL("libferry.so.3")  # The one that the package has loaded.
PINNED = 1


def call(name, *args):
    assert getattr(library, name)(*args) == 0


def made_by(name, *args):
    handle = ctypes.c_void_p()
    call(name, ctypes.byref(handle), *args)
    return handle


class Foreign:
    """Another library's array, which like CuPy's has a stream of its own."""

    def __init__(self, values, strides=None, shape=None, waits=True):
        self.whole, self.waits = ferry.to_device(values), waits
        self.view = ferry.DeviceArray(
            self.whole._owner, shape or values.shape, strides or self.whole.strides, values.dtype, 0
        )
        self.stream, self.event = made_by("ferry_stream_create"), made_by("ferry_event_create")

    def queue_upload(self, values):
        size = ctypes.c_size_t(values.nbytes)
        pinned = made_by("ferry_malloc", size, PINNED)
        ctypes.memmove(pinned, values.ctypes.data, values.nbytes)
        call("ferry_memcpy", ctypes.c_void_p(self.whole._owner.address), pinned, size, self.stream)
        call("ferry_free_async", pinned, self.stream)

    def __dlpack_device__(self):
        return self.view.__dlpack_device__()

    def __dlpack__(self, *, stream=None, max_version=None):
        if self.waits and stream is not None:
            consumer = ctypes.c_void_p()
            call("ferry_stream_wrap", b"sim", ctypes.c_void_p(stream), ctypes.byref(consumer))
            call("ferry_event_record", self.event, self.stream)
            call("ferry_stream_wait", consumer, self.event)
        # A fresh view, so that exporting it does not wait for the whole device.
        view = self.view
        fresh = ferry.DeviceArray(view._owner, view.shape, view.strides, view.dtype, 0)
        return fresh.__dlpack__(max_version=max_version)


class Old(Foreign):
    """An array from before DLPack 1.0."""

    def __dlpack__(self, stream=None):
        return super().__dlpack__(stream=stream)


@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize("placed_on_host", [False, True])
def test_results_stay_on_the_device(precision, placed_on_host):
    case = Case(1, precision=precision, on_host=placed_on_host)
    c, v, kernel = case.coefficients(2), case.reals(*case.shape), case.reals(case.count)
    psi, plan, up = case.backward(c), case.plan, ferry.to_device
    grids, density = plan.backward(up(c)), (abs(psi) ** 2).sum(0)
    for result, expected in [
        (grids, psi),
        (plan.forward(grids), c),
        (plan.apply(up(v), up(c), diagonal=kernel), case.forward(v * psi) + kernel * c),
        (plan.density(up(c), up([1, 1])), density),
        (plan.density(c, out=up(v), keep=2), density + 2 * v),
        (plan.convolve(up(kernel), grids), case.backward(kernel * c)),
        (plan.backward(up(c.real)), case.backward(c.real)),
        (plan.backward(up(c[:0])), psi[:0]),
    ]:
        assert isinstance(result, ferry.DeviceArray)
        assert_close(result, expected, precision)


@on_sim
@pytest.mark.parametrize("producer", [Foreign, Old])
def test_a_call_follows_the_producers_stream(producer):
    case = Case(2)
    stale, fresh = case.coefficients(), case.coefficients()
    # The producer that ignores the stream shows that sim would expose a missing wait.
    for waits, expected in (True, fresh), (False, stale):
        c, grid = producer(stale, waits=waits), ferry.to_device(case.grids())
        c.queue_upload(fresh)
        assert_close(case.plan.backward(c, out=grid), case.backward(expected))
        call("ferry_stream_synchronize", c.stream)


class OldAndMutable(Old):
    def __setitem__(self, key, value):
        pass


class Negated:
    """A host array that is negated lazily, and whose capsule drops the sign, as PyTorch's does."""

    def __init__(self, stored):
        self.stored = stored
        self.__dlpack__, self.__dlpack_device__ = stored.__dlpack__, stored.__dlpack_device__

    def is_neg(self):
        return True

    def resolve_neg(self):
        return -self.stored


def test_a_lazy_negation_keeps_its_sign():
    case = Case(6)
    c = case.coefficients()
    assert_close(case.plan.backward(Negated(c)), case.backward(-c))
    with pytest.raises(ValueError, match="negated view"):
        case.plan.backward(c, out=Negated(case.grids()))


@on_sim
def test_an_unversioned_capsule_is_written_only_if_its_array_is_mutable():
    case = Case(7)
    c, out = case.coefficients(), OldAndMutable(case.grids())
    with pytest.raises(ValueError, match="read-only"):
        case.plan.backward(c, out=Old(case.grids()))
    case.plan.backward(c, out=out)
    assert_close(out.whole, case.backward(c))


@on_sim
def test_a_result_is_written_after_the_producers_work():
    case = Case(3)
    c, out = case.coefficients(), Foreign(case.grids())
    out.queue_upload(case.grids())
    assert case.plan.backward(c, out=out) is out
    call("ferry_stream_synchronize", out.stream)
    assert_close(out.whole, case.backward(c))


@on_sim
def test_a_consumers_work_comes_before_the_next_call():
    case = Case(4)
    consumer, fresh = Foreign(case.coefficients()), case.coefficients()
    consumer.whole.__dlpack__(stream=consumer.stream.value)
    consumer.queue_upload(fresh)
    assert_close(case.plan.backward(consumer.whole), case.backward(fresh))


@on_sim
@pytest.mark.parametrize("view", [lambda a: a[:, :-3], lambda a: a[:, ::2], lambda a: a.T])
def test_strided_device_arrays(view):
    rng = np.random.default_rng(5)
    whole = rng.normal(size=(4, 10)) + 1j
    part = view(whole)
    plan = ferry.PwPlan((12, 1, 1), [[h, 0, 0] for h in range(part.shape[1])])
    array = Foreign(whole, part.strides, part.shape)
    grids = np.fft.ifft(part, 12, norm="forward")[..., None, None]
    assert_close(plan.backward(array), grids)
    plan.forward(2 * grids, out=array)
    part *= 2
    assert_close(array.whole, whole)


@on_sim
def test_a_device_array_is_not_copied():
    case = Case(6)
    c, out = Foreign(case.coefficients()), Foreign(case.grids())
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(ferry._core, "copy")
        case.plan.backward(c, out=out)
    assert_close(out.whole, case.backward(c.whole.to_numpy()))


class Claiming:
    """A host array that reports any device."""

    def __init__(self, array, device_type):
        self.array, self.device_type = array, device_type

    def __dlpack_device__(self):
        return self.device_type, 0

    def __dlpack__(self, *, stream=None, **options):
        return self.array.__dlpack__(**options)


def test_another_librarys_host_array():
    case = Case(7)
    c, grid = case.coefficients(), case.grids()
    case.plan.backward(Claiming(c, 1), out=Claiming(grid, 1))
    assert_close(grid, case.backward(c))


@pytest.mark.parametrize("device_type", [2, 10, 12, 13])
def test_another_backends_memory_is_refused(device_type):
    case = Case(8)
    with pytest.raises(ValueError, match=f"type {device_type}, whose memory backend"):
        case.plan.backward(Claiming(case.coefficients(), device_type))


def test_numpy_takes_a_copy_on_request():
    values = np.arange(6.0).reshape(2, 3)
    assert_close(np.from_dlpack(ferry.to_device(values), device="cpu", copy=True), values)
    with pytest.raises(BufferError):
        ferry.to_device(values).__dlpack__(dl_device=(2, 0))


@on_host
def test_a_consumer_shares_the_memory_and_keeps_it_alive():
    array = ferry.to_device([1.0, 2.0])
    view = np.from_dlpack(array)
    view[0] = 5
    assert array.to_numpy().tolist() == [5, 2]
    del array
    gc.collect()
    ferry.to_device([7.0, 8.0])
    assert view.tolist() == [5, 2]


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda array: pickle.loads(pickle.dumps(array))]
)
def test_a_duplicate_has_the_values_and_its_own_memory(duplicate):
    values = np.arange(24.0).reshape(4, 6) * 1j
    strided = Foreign(values, strides=(16, 192), shape=(6, 2)).view
    cases = [(strided, values[::2].T)]
    cases += [(ferry.to_device(v), v) for v in (values, values[:0], np.float32(3), values.real > 0)]
    for array, expected in cases:
        twin = duplicate(array)
        array._assign(np.ones_like(expected))
        assert isinstance(twin, ferry.DeviceArray)
        np.testing.assert_array_equal(twin.to_numpy(), expected, strict=True)


def test_len_ndim_and_size():
    array = ferry.to_device(np.zeros((3, 5)))
    assert (len(array), array.ndim, array.size) == (3, 2, 15)
    with pytest.raises(TypeError, match="no axes"):
        len(ferry.to_device(1.0))
