"""A layout that fits is not copied, and every other gives the same answer."""

import tracemalloc

import numpy as np
import pytest
from oracle import KINDS, Case, assert_close


def unaligned(array):
    moved = np.ndarray(array.shape, array.dtype, np.empty(array.nbytes + 1, np.uint8), 1)
    moved[...] = array
    return moved


LAYOUTS = {
    "fortran": np.asfortranarray,
    "reversed bands": lambda a: a[::-1].copy()[::-1],
    "reversed rows": lambda a: a[..., ::-1].copy()[..., ::-1],
    "every other value": lambda a: np.repeat(a, 2, -1)[..., ::2],
    "every other band": lambda a: np.repeat(a, 2, 1)[:, ::2],
    "uneven batch": lambda a: np.concatenate([a, a], 1)[:, : a.shape[1]],
    "padded rows": lambda a: np.concatenate([a, a], -1)[..., : a.shape[-1]],
    "swapped batch": lambda a: a.swapaxes(0, 1).copy().swapaxes(0, 1),
    "unaligned": unaligned,
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_any_layout(kind, layout):
    case = Case(2, kind)
    c, grids, v = case.coefficients(2, 3), case.grids(2, 3), case.grids()
    out = layout(np.zeros_like(grids))
    assert case.plan.backward(layout(c), out=out) is out
    assert_close(out, case.backward(c))
    assert_close(
        case.plan.forward(layout(grids), out=layout(np.zeros_like(c))), case.forward(grids)
    )
    result = case.plan.apply(layout(v), layout(c), out=layout(c.copy()), keep=1)
    assert_close(result, c + case.forward(v * case.backward(c)))


def test_the_gaps_of_out_are_unchanged():
    case = Case(3)
    grids, wide = case.grids(3), np.full((3, case.count + 5), 7j)
    case.plan.forward(grids, out=wide[:, 2:-3])
    assert_close(wide[:, 2:-3], case.forward(grids))
    assert (wide[:, :2] == 7j).all() and (wide[:, -3:] == 7j).all()


def test_input_as_people_type_it():
    case = Case(4)
    whole = case.rng.integers(-9, 9, case.count)
    expected = case.backward(whole)
    for c in whole, whole.tolist(), whole.astype("f"), whole.astype(">c16"), whole.astype("F"):
        assert_close(case.plan.backward(c), expected)
    assert_close(case.plan.backward(np.broadcast_to(whole + 0j, (2, case.count)))[1], expected)
    single = Case(4, precision="single")
    for c in whole, (whole + 0j).tolist():
        assert_close(single.plan.backward(c), expected, "single")


def test_out_may_overlap_an_input():
    case = Case(5)
    c, grids, kernel = case.coefficients(4), case.grids(2), case.reals(case.count)
    v = grids[0].copy()
    expected = case.forward(v * case.backward(c))
    same, shifted = c.copy(), c.copy()
    assert_close(case.plan.apply(v, same, out=same), expected)
    assert_close(case.plan.apply(v, shifted[:-1], out=shifted[1:]), expected[:-1])
    inside = grids.copy()
    assert_close(
        case.plan.forward(inside, out=inside.reshape(2, -1)[:, : case.count]), case.forward(grids)
    )
    expected = v * case.backward(kernel * case.forward(v.conj() * grids))
    assert_close(case.plan.convolve(kernel, grids, partner=grids[0], out=grids), expected)


def test_a_layout_that_fits_is_not_copied():
    case = Case(6, shape=(32, 32, 32))
    wide = case.complexes(2, 2, case.count + 3)
    c, grids, v = wide[..., : case.count], case.grids(4, 1)[::2], case.reals(*case.shape)
    kernel = case.reals(case.count)
    c.flags.writeable = False

    def peak_of(call):
        tracemalloc.start()
        call()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    small = 8000
    assert c[0, 0].nbytes > 2 * small
    assert peak_of(lambda: case.plan.backward(c[:, :1], out=grids)) < small
    assert peak_of(lambda: case.plan.density(c, out=v)) < small
    assert peak_of(lambda: case.plan.convolve(kernel, grids, out=grids)) < small
    c = wide[..., : case.count]
    assert peak_of(lambda: case.plan.forward(grids, out=c[:, :1])) < small
    assert peak_of(lambda: case.plan.apply(v, c, out=c)) < small
    assert peak_of(lambda: case.plan.apply(v.T, c, out=c)) > v.nbytes
