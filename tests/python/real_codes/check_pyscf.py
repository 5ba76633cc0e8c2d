"""PySCF with ferry, against PySCF alone. tests/release/pyscf runs this."""

import pytest
from pyscf.pbc.tools import pbc
from runs import diamond

import ferry

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.mark.parametrize("run", [("pbe", (1, 1, 1), 24), ("hf", (2, 1, 1), 19)])
def test_energy(run):
    own = pbc._fftn_wrapper, pbc._ifftn_wrapper
    expected = diamond(*run)
    ferry._fft.plans.clear()
    try:
        assert ferry.pyscf.enable() and ferry.pyscf.enable()
        assert abs(diamond(*run) - expected) < 1e-8
    finally:
        ferry.pyscf.disable()
    assert ferry._fft.plans
    assert (pbc._fftn_wrapper, pbc._ifftn_wrapper) == own
