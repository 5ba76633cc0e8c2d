"""GPAW with ferry, against GPAW alone. tests/release/gpaw runs this."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from gpaw import cgpaw
from gpaw.core import PWDesc, UGDesc
from runs import silicon

import ferry

pytestmark = pytest.mark.filterwarnings("ignore")

FEW_STEPS = {"maximum iterations": 4}

# conda-forge's GPAW is built without libxc, which meta-GGAs and the usual hybrids need.
CALCULATIONS = {
    "gamma": {},
    "k points": {"kpts": (2, 2, 2), "xc": "PBE"},
    "spin": {"spinpol": True},
    "exact exchange": {"xc": "EXX"},
    "exchange with k points": {"xc": "EXX", "kpts": (3, 1, 1), "convergence": FEW_STEPS},
    "exchange with spin": {"xc": "EXX", "spinpol": True, "convergence": FEW_STEPS},
    "non-collinear": {"magmoms": [[0.1, 0, 0.1]] * 2, "symmetry": "off"},
    "legacy gamma": {"legacy_gpaw": True},
    "legacy k points": {"legacy_gpaw": True, "kpts": (2, 1, 1)},
}


@pytest.fixture(autouse=True)
def restore():
    yield
    ferry.gpaw.disable()


@pytest.mark.parametrize("options", CALCULATIONS.values(), ids=CALCULATIONS)
def test_energy_and_forces(options, monkeypatch):
    def run():
        atoms = silicon(**options)
        energy = atoms.get_potential_energy()
        return np.append(energy, [] if "magmoms" in options else atoms.get_forces())

    expected = run()
    assert ferry.gpaw.enable()
    # So that no transform can be left with GPAW.
    monkeypatch.setattr(ferry.gpaw, "_stays_with_gpaw", lambda points: False)
    monkeypatch.delattr(cgpaw, "FFTWExecute")
    if options.get("xc") == "EXX":
        monkeypatch.delattr(
            "gpaw.new.pw.hybrids.mmm"
        )  # Only GPAW's own loop over pairs calls this.
    assert abs(run() - expected).max() < 1e-6


@pytest.mark.parametrize("name", ["exchange with k points", "legacy gamma"])
def test_small_boxes_stay_with_fftw(name):
    expected = silicon(**CALCULATIONS[name]).get_potential_energy()
    ferry._fft.plans.clear()
    assert ferry.gpaw.enable()
    assert abs(silicon(**CALCULATIONS[name]).get_potential_energy() - expected) < 1e-6
    assert not ferry._fft.plans


@pytest.mark.parametrize(("n", "is_served"), [(20, False), (32, False), (36, True)])
def test_whole_boxes(n, is_served):
    from gpaw import fftw

    ferry._fft.plans.clear()
    assert ferry.gpaw.enable()
    plans = fftw.FFTWPlans(np.array([n, n, n]), float, flags=fftw.ESTIMATE)
    plans.tmp_R[:] = grid = np.random.default_rng(0).normal(size=(n, n, n))
    plans.fft()
    assert abs(plans.tmp_Q - np.fft.rfftn(grid)).max() < 1e-11
    assert bool(ferry._fft.plans) == is_served


def test_single_precision():
    code = """if True:
        import ferry, runs
        loose = {"energy": 1e-4, "density": 1e-3, "eigenstates": 1e-6}
        options = {"dtype": "single", "xc": "PPLDA", "convergence": loose, "random": True}
        expected = runs.silicon(**options).get_potential_energy()
        assert ferry.gpaw.enable()
        assert abs(runs.silicon(**options).get_potential_energy() - expected) < 1e-3
        """
    # On a CPU, GPAW allows single precision only without its C code.
    env = os.environ | {"GPAW_NO_C_EXTENSION": "1"}
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parent, env=env, check=True)


@pytest.mark.parametrize("dtype", [float, complex])
@pytest.mark.parametrize("size", [(12, 14, 16), (9, 11, 13), (7, 7, 7), (8, 8, 6)])
def test_lists_that_reach_the_edge_of_the_grid(dtype, size):
    waves = PWDesc(ecut=5, cell=[2 * np.pi] * 3, dtype=dtype).empty(2)
    rng = np.random.default_rng(0)
    waves.data[:] = rng.normal(size=waves.data.shape) + 1j * rng.normal(size=waves.data.shape)

    def there_and_back():
        try:
            grids = waves.ifft(grid=UGDesc(cell=waves.desc.cell, size=size, dtype=dtype))
        except ValueError as error:
            assert "too small" in str(error)
            return np.zeros(1)
        return np.append(grids.data, grids.fft(pw=waves.desc).data)

    expected = there_and_back()
    ferry.gpaw.enable()
    assert abs(there_and_back() - expected).max() < 1e-12


def test_plane_waves_spread_over_two_ranks():
    code = """if True:
        import ferry, runs
        from gpaw.mpi import world
        def run():
            return runs.silicon(parallel={"domain": 2}).get_potential_energy()
        expected = run()
        assert world.size == 2 and ferry.gpaw.enable()
        assert abs(run() - expected) < 1e-6
        """
    programs = Path(sys.executable).parent
    launch = [programs / "mpiexec", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
    env = os.environ | {"GPAW_MPI_BACKEND": "cgpaw"}
    command = [*launch, "-n", "2", sys.executable, "-c", code]
    subprocess.run(command, cwd=Path(__file__).parent, env=env, check=True, timeout=600)


def test_disable_undoes_any_number_of_enables():
    from gpaw import fftw
    from gpaw.core.plane_waves import PWArray
    from gpaw.new.pw.hamiltonian import PWHamiltonian
    from gpaw.new.pw.hybrids import PWHybridHamiltonian

    def state():
        classes = (
            PWHamiltonian,
            PWHybridHamiltonian,
            PWArray,
            fftw.FFTPlans,
            fftw.FFTWPlans,
            fftw.FFTWPlan,
        )
        return [dict(vars(owner)) for owner in classes]

    before = state()
    ferry.gpaw.enable()
    ferry.gpaw.enable()
    assert all(now != then for now, then in zip(state(), before))
    ferry.gpaw.disable()
    assert state() == before
