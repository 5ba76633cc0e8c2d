"""The transforms and the operators, against NumPy."""

import numpy as np
import pytest
from oracle import KINDS, Case, assert_close

import ferry

BATCHES = [(), (1,), (3,), (2, 3), (0,)]


@pytest.fixture(params=["double", "single"])
def precision(request):
    return request.param


@pytest.fixture(params=KINDS)
def cases(request, precision):
    """Random cases of one kind and precision, each with the shape of a batch."""
    return [
        (Case(seed, request.param, precision, on_host=seed % 4 == 3), BATCHES[seed % 5])
        for seed in range(10)
    ]


def test_backward_and_forward(cases, precision):
    for case, batch in cases:
        c, grids = case.coefficients(*batch), case.grids(*batch)
        assert_close(case.plan.backward(c), case.backward(c), precision)
        assert_close(case.plan.forward(grids), case.forward(grids), precision)
        assert_close(case.plan.backward(c, scale=3), 3 * case.backward(c), precision)
        assert_close(case.plan.forward(grids, scale=-2), -2 * case.forward(grids), precision)


def test_the_columns_of_miller_follow_the_shape():
    x, y, z = np.indices((4, 5, 6))
    wave = np.exp(2j * np.pi * (x / 4 - 2 * y / 5 + z / 6))
    assert_close(ferry.PwPlan((4, 5, 6), [[1, -2, 1]]).backward([1]), wave)


def test_an_empty_list_gives_zeros():
    plan = ferry.PwPlan((2, 3, 4), np.empty((0, 3), int))
    assert_close(plan.backward(np.empty((2, 0))), np.zeros((2, 2, 3, 4), complex))
    assert plan.forward(np.ones((2, 3, 4))).shape == (0,)


def test_apply(cases, precision):
    for case, batch in cases:
        c, old, diagonal = (
            case.coefficients(*batch),
            case.coefficients(*batch),
            case.reals(case.count),
        )
        for v in case.reals(*case.shape), case.grids():
            term = case.forward(v * case.backward(c))
            assert_close(case.plan.apply(v, c), term, precision)
            result = case.plan.apply(v, c, diagonal=diagonal, out=old.copy(), keep=0.5, scale=2)
            assert_close(result, 0.5 * old + 2 * term + diagonal * c, precision)


def test_apply_to_another_list(cases, precision):
    for case, batch in cases:
        other = Case(99, case.kind, precision, case.shape)
        c, v = case.coefficients(*batch), case.grids()
        result = case.plan.apply(v, c, output_plan=other.plan)
        assert_close(result, other.forward(v * case.backward(c)), precision)


def test_density(cases, precision):
    for case, batch in cases:
        c, weights, old = case.coefficients(*batch), case.rng.random(batch), case.reals(*case.shape)
        squares = abs(case.backward(c)) ** 2
        term = np.tensordot(weights, squares, len(batch))
        assert_close(case.plan.density(c, weights), term, precision)
        assert_close(case.plan.density(c), squares.reshape(-1, *case.shape).sum(0), precision)
        assert_close(case.plan.density(c, weights, out=old * np.nan), term, precision)
        for keep in 1, -40:
            result = case.plan.density(c, weights, out=old.copy(), keep=keep, scale=2)
            assert_close(result, keep * old.astype(float) + 2 * term, precision)


def test_convolve(cases, precision):
    for case, batch in cases:
        grids, old, partner = case.grids(*batch), case.grids(*batch), case.grids()
        for kernel in case.reals(case.count), case.coefficients():
            term = case.backward(kernel * case.forward(grids))
            assert_close(case.plan.convolve(kernel, grids), term, precision)
            term = partner * case.backward(kernel * case.forward(partner.conj() * grids))
            result = case.plan.convolve(
                kernel, grids, partner=partner, out=old.copy(), keep=0.5, scale=2
            )
            assert_close(result, 0.5 * old + 2 * term, precision)


def test_spinors(precision):
    sigma = np.array([[[1, 0], [0, 1]], [[0, 1], [1, 0]], [[0, -1j], [1j, 0]], [[1, 0], [0, -1]]])
    case = Case(1, precision=precision)
    c, v, weights = case.coefficients(3, 2), case.reals(4, *case.shape), [0.5, 1, 2]
    psi = case.backward(c)
    expected = case.forward(np.einsum("ixyz,ist,btxyz->bsxyz", v, sigma, psi))
    assert_close(case.plan.apply(v, c, spinor=True), expected, precision)
    expected = np.einsum("b,bsxyz,ist,btxyz->ixyz", weights, psi.conj(), sigma, psi).real
    assert_close(case.plan.density(c, weights, spinor=True), expected, precision)
    result = case.plan.density(c, weights, spinor=True, out=v.copy(), keep=3)
    assert_close(result, expected + 3 * v.astype(float), precision)


@pytest.mark.parametrize("seed", range(5))
def test_g_vectors_against_a_search(seed):
    rng = np.random.default_rng(seed)
    cell, k = 4 * np.eye(3) + rng.uniform(-1.5, 1.5, (3, 3)), rng.uniform(-2, 2, 3)
    box = np.indices((41, 41, 41)).reshape(3, -1).T - 20
    expected = box[(np.linalg.solve(cell, 2 * np.pi * (box + k).T) ** 2).sum(0) / 2 <= 30]
    miller, vectors = ferry.g_vectors(cell, 30, k=k)
    assert sorted(miller.tolist()) == sorted(expected.tolist())
    assert_close(vectors @ cell.T, 2 * np.pi * (miller + k))
    assert (np.diff(np.linalg.norm(vectors, axis=1)) >= 0).all()


def test_g_vectors_keep_whole_shells_and_one_of_each_pair():
    cell, ecut = 7.3 * np.eye(3), 9 * (2 * np.pi / 7.3) ** 2 / 2
    whole, half = ferry.g_vectors(cell, ecut)[0], ferry.g_vectors(cell, ecut, half=True)[0]
    assert (len(whole), len(half)) == (123, 62)  # 123 lattice points lie within a radius of 3.
    assert {*map(tuple, half), *map(tuple, -half)} == {*map(tuple, whole)}


def exchanged(case, kernel, psi, phi, weights):
    """Return NumPy's exchange, for sets of grids with the shape (bands, components, ...)."""
    pairs = np.einsum("jsxyz, isxyz -> ijxyz", phi.conj(), psi)
    potentials = case.backward(kernel * case.forward(pairs))
    return np.einsum("j, jsxyz, ijxyz -> isxyz", weights, phi, potentials)


@pytest.mark.parametrize("on_lists", [(False, False), (True, False), (False, True), (True, True)])
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", KINDS)
def test_exchange(kind, seed, precision, on_lists):
    case = Case(seed, kind, precision)
    spinor = case.kind == "complex" and seed % 2 == 1
    waves = Case(seed + 50, case.kind, precision, case.shape)
    kernel = case.reals(case.count)
    sets, grids, plans, weights = [], [], [], []
    for count, on_list in zip((3, seed), on_lists):
        fields = (waves.coefficients if on_list else waves.grids)(count, 1 + spinor)
        sets.append(fields if spinor else fields[:, 0])
        grids.append(waves.backward(fields) if on_list else fields)
        plans.append(waves.plan if on_list else None)
        weights.append(case.rng.normal(size=count) * (np.arange(count) != 1))

    def expected(i, j):
        result = exchanged(case, kernel, grids[i], grids[j], weights[j])
        return (waves.forward(result) if on_lists[i] else result).reshape(sets[i].shape)

    bands = {"bands": sets[0], "band_plan": plans[0], "spinor": spinor}
    orbitals = {"orbitals": sets[1], "orbital_plan": plans[1], "weights": weights[1]}
    assert_close(case.plan.exchange(kernel, **bands, **orbitals), expected(0, 1), precision)
    result = case.plan.exchange(kernel, **bands, weights=weights[0], scale=-2)
    assert_close(result, -2 * expected(0, 0), precision)

    out, back = sets[0].copy(), ferry.to_device(sets[1])
    mutual = {"out": out, "orbital_out": back, "band_weights": weights[0], "keep": 0.5}
    assert case.plan.exchange(kernel, **bands | {"bands": out}, **orbitals, **mutual) is out
    assert_close(out, 0.5 * sets[0] + expected(0, 1), precision)
    assert_close(back, 0.5 * sets[1] + expected(1, 0), precision)


def test_exchange_refuses_what_does_not_fit():
    case = Case(1, shape=(4, 5, 6))
    kernel, bands = case.reals(case.count), case.grids(3)
    for options, words in [
        ({"orbital_plan": case.plan}, "need orbitals"),
        ({"weights": [1, 2]}, r"weights must broadcast to shape \(3,\)"),
        ({"spinor": True}, r"bands must have shape \(..., 2, 4, 5, 6\)"),
        ({"band_plan": Case(1, shape=(4, 5, 7)).plan}, "band_plan must have complex128 grids"),
        ({"orbitals": bands, "orbital_plan": case.plan}, "orbitals must have shape"),
    ]:
        with pytest.raises(ValueError, match=words):
            case.plan.exchange(kernel, bands, **options)
    with pytest.raises(TypeError, match="kernel must have dtype float64"):
        case.plan.exchange(1j * kernel, bands)
