"""Silicon in GPAW and diamond in PySCF.

`runs.py NAME stock|ferry|afresh` does one of the benchmark's runs, and prints its energy, its seconds,
and those of them in PySCF's exchange matrix. `afresh` is ferry without keeping PySCF's AOs.
"""

import sys
import time
from functools import partial

import ferry


def silicon(cubic=False, ecut=200, dtype=None, **options):
    """Return two atoms, or the cubic cell's eight, off their sites and with a calculator."""
    from ase.build import bulk
    from gpaw import GPAW

    atoms = bulk("Si", cubic=cubic)
    atoms.positions[0] += (0.03, 0.02, 0.01)
    mode = {"name": "pw", "ecut": ecut} | ({"dtype": dtype} if dtype else {})
    atoms.calc = GPAW(mode=mode, txt=None, **options)
    return atoms


def diamond_cell(mesh, basis="gth-szv"):
    """Return the two-atom cell. With no mesh, PySCF chooses one."""
    from pyscf.pbc import gto

    a = 1.7834
    return gto.M(
        atom=[("C", (0, 0, 0)), ("C", (a / 2, a / 2, a / 2))],
        a=[[0, a, a], [a, 0, a], [a, a, 0]],
        basis=basis,
        pseudo="gth-pade",
        mesh=mesh,
        verbose=0,
    )


def diamond(method, kpts=(1, 1, 1), mesh=25, basis="gth-szv"):
    """Return the energy in hartree."""
    from pyscf.pbc import dft, scf

    cell = diamond_cell([mesh] * 3, basis)
    points = cell.make_kpts(kpts)
    field = scf.KRHF(cell, points) if method == "hf" else dft.KRKS(cell, points, xc=method)
    energy = field.run(conv_tol=1e-10).e_tot
    assert field.converged
    return energy


def si8(kpts):
    return silicon(cubic=True, ecut=400, xc="PBE", kpts=kpts).get_potential_energy()


def si8_exchange():
    atoms = silicon(cubic=True, ecut=400, xc="EXX", convergence={"maximum iterations": 10})
    energy = atoms.get_potential_energy()
    assert tuple(atoms.calc.dft.density.nt_sR.desc.size_c) == (27, 27, 27)
    return energy


RUNS = {
    "gpaw-gamma": partial(si8, (1, 1, 1)),
    "gpaw-kpoints": partial(si8, (2, 2, 2)),
    "gpaw-exchange": si8_exchange,
    "pyscf-hf": partial(diamond, "hf", (2, 2, 1)),
    "pyscf-exchange": partial(diamond, "hf", (2, 2, 2), basis="gth-dzvp"),
    "pyscf-pbe": partial(diamond, "pbe", (2, 2, 1)),
}


def time_exchange(spent):
    """Make each of PySCF's exchange matrices append its seconds."""
    from pyscf.pbc.df import fft_jk

    untimed = fft_jk.get_k_kpts

    def timed(*args):
        start = time.perf_counter()
        result = untimed(*args)
        spent.append(time.perf_counter() - start)
        return result

    fft_jk.get_k_kpts = timed


if __name__ == "__main__":
    name, side = sys.argv[1:]
    # Both sides import the same modules before the clock starts.
    hooks = getattr(ferry, name.split("-")[0])
    assert hooks.enable(keep_aos=False) if side == "afresh" else hooks.enable()
    if side == "stock":
        hooks.disable()
    spent = []
    if hooks is ferry.pyscf:
        time_exchange(spent)
    start = time.perf_counter()
    energy = RUNS[name]()
    print(energy, time.perf_counter() - start, sum(spent))
