"""The lowest bands of an electron in the potential V(r) = cos(x) / 4, in atomic units."""

import numpy as np

import ferry

# The G vectors of a cubic cell within a kinetic energy of 12 hartree, and a grid that holds them.
cell = 2 * np.pi * np.eye(3)
miller, g = ferry.g_vectors(cell, ecut=12.0)
plan = ferry.PwPlan((20, 20, 20), miller)

x = 2 * np.pi * np.indices(plan.shape)[0] / plan.shape[0]
potential = np.cos(x) / 4
kinetic = (g**2).sum(axis=1) / 2

# Each band is a row of coefficients. These nine are the plane waves that run along x.
along_x = (miller[:, 1:] == 0).all(axis=1)
bands = np.eye(len(miller), dtype=complex)[along_x]

# One call applies H = V + T to every band.
h_bands = plan.apply(potential, bands, diagonal=kinetic)
energy = np.linalg.eigvalsh(bands.conj() @ h_bands.T)[0]

# This is Mathieu's equation with q = 1, whose lowest eigenvalue is 8 times the energy.
assert abs(energy - -0.45513860 / 8) < 1e-8
print(
    f"{len(miller)} plane waves on {ferry.backend()}: the ground state is at {energy:.6f} hartree"
)
