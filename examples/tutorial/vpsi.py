"""Applies V = 2 cos(x + 2z) to the wave function exp(iy), in a cube of side 2 pi."""

import numpy as np

import ferry

miller, _ = ferry.g_vectors(2 * np.pi * np.eye(3), ecut=4.6)  # a sphere of G vectors
psi = np.where((miller == (0, 1, 0)).all(axis=1), 1, 0j)  # one coefficient for each
x, y, z = 2 * np.pi * np.indices((16, 16, 16)) / 16
v = 2 * np.cos(x + 2 * z)  # a potential on the grid

plan = ferry.PwPlan(v.shape, miller)
v_psi = plan.apply(v, psi)

print(len(miller), "plane waves on", ferry.backend())
for (h, k, el), value in zip(miller, v_psi, strict=True):
    if abs(value) > 1e-12:
        print(f"G = {h} {k} {el}: {value.real:.6f}")
