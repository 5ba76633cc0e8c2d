"""Writes a SIRIUS job into the working folder: two silicon atoms, one of them displaced.

usage: silicon.py gamma | kpoints

The pseudopotential is the local one of Appelbaum and Hamann, Phys. Rev. B 8, 1777 (1973). It is a
formula, so the job needs no data file. Units are Hartree and Bohr.
"""

import json
import math
import sys
from pathlib import Path

CHARGE = 4.0
HALF_CELL = 5.13


def ion_potential(r: float) -> float:
    alpha = 0.6102
    screened = -CHARGE / r * math.erf(r * math.sqrt(alpha))
    return screened + math.exp(-alpha * r**2) * (3.042 - 1.372 * r**2)


def first_density(r: float) -> float:
    """A Gaussian that holds the valence charge, times 4 pi r^2."""
    decay = 0.2
    return CHARGE * math.pow(decay / math.pi, 1.5) * math.exp(-decay * r**2) * 4 * math.pi * r**2


def species() -> dict[str, object]:
    mesh = [math.exp(step / 80) / 10_000 for step in range(1001)]
    return {
        "header": {
            "element": "Si",
            "z_valence": CHARGE,
            "pseudo_type": "NC",
            "core_correction": False,
            "mesh_size": len(mesh),
            "number_of_proj": 0,
            "number_of_wfc": 0,
        },
        "radial_grid": mesh,
        "local_potential": list(map(ion_potential, mesh)),
        "total_charge_density": list(map(first_density, mesh)),
        "atomic_wave_functions": [],
        "beta_projectors": [],
        "D_ion": [],
    }


def job(at_gamma: bool) -> dict[str, object]:
    return {
        "control": {"processing_unit": "cpu", "verbosity": 1},
        "unit_cell": {
            "lattice_vectors": [[HALF_CELL * (i != j) for j in range(3)] for i in range(3)],
            "atom_types": ["Si"],
            "atom_files": {"Si": "Si.json"},
            "atoms": {"Si": [[0, 0, 0], [0.27, 0.25, 0.25]]},
        },
        "parameters": {
            "electronic_structure_method": "pseudopotential",
            "xc_functionals": ["XC_LDA_X", "XC_LDA_C_PZ"],
            "gamma_point": at_gamma,
            "ngridk": [1, 1, 1] if at_gamma else [2, 2, 1],
            "use_symmetry": False,
            "num_bands": 12,
            "gk_cutoff": 8.0,
            "pw_cutoff": 20.0,
            "density_tol": 1e-9,
            "energy_tol": 1e-10,
            "num_dft_iter": 100,
        },
    }


if __name__ == "__main__":
    if sys.argv[1:] not in (["gamma"], ["kpoints"]):
        sys.exit("usage: silicon.py gamma | kpoints")
    Path("Si.json").write_text(json.dumps({"pseudo_potential": species()}))
    Path("sirius.json").write_text(json.dumps(job(sys.argv[1] == "gamma")))
