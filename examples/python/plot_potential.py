"""Solves Poisson's equation for two opposite Gaussian charges, and draws it in potential.png."""

import matplotlib.pyplot as plt
import numpy as np

import ferry

side, n, width = 12.0, 64, 0.7
miller, g = ferry.g_vectors(side * np.eye(3), ecut=120.0, half=True)
plan = ferry.PwPlan((n, n, n), miller, real=True, half=True)

x, y, z = (np.indices(plan.shape) / n - 0.5) * side
left, right = (np.exp(-((x - at) ** 2 + y**2 + z**2) / (2 * width**2)) for at in (-1.5, 1.5))
density = (left - right) / (2 * np.pi * width**2) ** 1.5

g2 = (g**2).sum(axis=1)
coulomb = np.divide(4 * np.pi, g2, out=np.zeros_like(g2), where=g2 > 0)
potential = plan.convolve(coulomb, density)

# The Laplacian of the potential must give the density back.
error = abs(plan.convolve(g2 / (4 * np.pi), potential) - density).max()
print(f"Poisson's equation holds to {error:.0e}")

plane = np.s_[:, :, n // 2]
plt.colorbar(plt.contourf(x[plane], y[plane], potential[plane], 21, cmap="RdBu_r"), label="hartree")
plt.gca().set(xlabel="x / bohr", ylabel="y / bohr", aspect="equal")
plt.savefig("potential.png")
