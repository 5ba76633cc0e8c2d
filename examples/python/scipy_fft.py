"""Code written for scipy.fft, running on ferry."""

import numpy as np
import scipy.fft

import ferry

grid = np.random.default_rng(0).normal(size=(48, 48, 48))

with scipy.fft.set_backend(ferry.scipy_backend, only=True):
    spectrum = scipy.fft.rfftn(grid, norm="ortho")

error = abs(spectrum - np.fft.rfftn(grid, norm="ortho")).max()
print(f"ferry and NumPy differ by {error:.0e}")
