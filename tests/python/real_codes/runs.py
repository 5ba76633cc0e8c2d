"""Silicon in GPAW and diamond in PySCF.

`runs.py NAME stock|ferry` does one of the benchmark's runs, and prints its energy and its seconds.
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


def diamond(method, kpts=(1, 1, 1), mesh=25):
    """Return the energy of the two-atom cell, in hartree."""
    from pyscf.pbc import dft, gto, scf

    a = 1.7834
    cell = gto.M(
        atom=[("C", (0, 0, 0)), ("C", (a / 2, a / 2, a / 2))],
        a=[[0, a, a], [a, 0, a], [a, a, 0]],
        basis="gth-szv",
        pseudo="gth-pade",
        mesh=[mesh] * 3,
        verbose=0,
    )
    points = cell.make_kpts(kpts)
    field = scf.KRHF(cell, points) if method == "hf" else dft.KRKS(cell, points, xc=method)
    energy = field.run(conv_tol=1e-10).e_tot
    assert field.converged
    return energy


def si8(kpts):
    return silicon(cubic=True, ecut=400, xc="PBE", kpts=kpts).get_potential_energy()


RUNS = {
    "gpaw-gamma": partial(si8, (1, 1, 1)),
    "gpaw-kpoints": partial(si8, (2, 2, 2)),
    "pyscf-hf": partial(diamond, "hf", (2, 2, 1)),
    "pyscf-pbe": partial(diamond, "pbe", (2, 2, 1)),
}

if __name__ == "__main__":
    name, side = sys.argv[1:]
    # Both sides import the same modules before the clock starts.
    hooks = getattr(ferry, name.split("-")[0])
    assert hooks.enable()
    if side == "stock":
        hooks.disable()
    start = time.perf_counter()
    energy = RUNS[name]()
    print(energy, time.perf_counter() - start)
