"""PySCF with ferry, against PySCF alone. tests/release/pyscf runs this."""

import numpy as np
import pytest
from pyscf.pbc import df
from pyscf.pbc.df import fft_jk
from pyscf.pbc.tools import pbc
from runs import diamond, diamond_cell

import ferry

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(autouse=True)
def restore():
    yield
    ferry.pyscf.disable()


@pytest.mark.parametrize(
    "run", [("pbe", (1, 1, 1), 24), ("hf", (2, 1, 1), 19), ("hse06", (1, 1, 1), 16)]
)
def test_energy(run, monkeypatch):
    own = pbc._fftn_wrapper, pbc._ifftn_wrapper, fft_jk.get_k_kpts
    expected = diamond(*run)
    ferry._fft.plans.clear()
    monkeypatch.setattr(ferry.scipy_backend, "_is_small", lambda x: False)
    assert ferry.pyscf.enable() and ferry.pyscf.enable()
    assert abs(diamond(*run) - expected) < 1e-8
    ferry.pyscf.disable()
    assert ferry._fft.plans
    assert (pbc._fftn_wrapper, pbc._ifftn_wrapper, fft_jk.get_k_kpts) == own


def matrices(*shape, dtype=complex, hermitian=True):
    real, imaginary = np.random.default_rng(0).normal(size=(2, *shape, 8, 8))
    dm = real if dtype is float else real + 1j * imaginary
    return dm + dm.conj().swapaxes(-1, -2) if hermitian else dm


def compare(fitting, dm, is_served=True, **options):
    """Check the exchange matrix, and who made it."""
    ferry.pyscf.disable()
    expected = fitting.get_jk(dm, with_j=False, **options)[1]
    ferry.pyscf.enable()
    result = fitting.get_jk(dm, with_j=False, **options)[1]
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
    assert abs(result - expected).max() < 1e-12 * abs(expected).max()
    assert (ferry._pyscf_exchange.plan_for.cache_info().currsize > 0) == is_served


@pytest.mark.parametrize("mesh", [(11, 11, 11), (10, 12, 9)])
def test_exchange_matrices(mesh):
    cell = diamond_cell(mesh)
    kpts = cell.make_kpts((3, 1, 1))
    at_gamma, fitting = df.FFTDF(cell), df.FFTDF(cell, kpts)
    compare(at_gamma, matrices(dtype=float), exxdiv="ewald")
    compare(at_gamma, matrices(2))
    compare(at_gamma, matrices(), kpts=kpts[1])
    compare(at_gamma, matrices(dtype=float), kpts_band=kpts[1])
    compare(fitting, matrices(3), kpts=kpts, exxdiv="vcut_sph")
    compare(fitting, matrices(3), kpts=kpts, exxdiv="ewald", omega=0.3)
    compare(fitting, matrices(2, 3) * [[[[1]]], [[[0]]]], kpts=kpts, kpts_band=kpts[:2] + 0.1)
    compare(fitting, matrices(3, hermitian=False), is_served=False, kpts=kpts, hermi=0)


def test_kept_values_follow_the_cell_and_the_memory():
    cell = diamond_cell((11, 11, 11))
    fitting, dm = df.FFTDF(cell), matrices(dtype=float)

    def exchange():
        return fitting.get_jk(dm, with_j=False)[1]

    def kept():
        return ferry._pyscf_exchange.kept.get(fitting, (None, [None]))[1][0]

    ferry.pyscf.enable()
    before, values = exchange(), kept()
    assert (exchange() == before).all() and kept() is values is not None
    cell._env[cell._atm[1, 1]] += 1e-3  # This moves an atom, and tells no one.
    moved = exchange()
    fitting.max_memory = 1
    assert (exchange() == moved).all() and kept() is None
    ferry.pyscf.disable()
    assert abs(exchange() - moved).max() < 1e-11 and abs(moved - before).max() > 1e-5
