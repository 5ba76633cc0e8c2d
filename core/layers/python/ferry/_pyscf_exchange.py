"""The exchange matrix of PySCF's plane-wave density fitting, through PwPlan.exchange.

With u_p the periodic part of atomic orbital p at the bands' k point,

    K[p, q] = volume / (cells * k points) * sum over r of conj(X u_p)(r) u_q(r),

where X is exchange with the periodic parts of the density matrix's eigenvectors at every k point,
weighted by their eigenvalues. PySCF transforms the conjugate pair density, so its kernel for G
belongs to -G here.
"""

import functools
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._plan import PwPlan

Matrix = NDArray[np.inexact]

# For each of PySCF's FFTDF objects: all that its last AOs depend on, and their periodic parts.
kept: weakref.WeakKeyDictionary[Any, tuple[list[Any], list[Matrix]]] = weakref.WeakKeyDictionary()


@functools.lru_cache(maxsize=2)
def plan_for(mesh: tuple[int, ...], is_real: bool) -> PwPlan:
    """Return the plan that lists -G for each cell G of the box."""
    return PwPlan(mesh, -np.indices(mesh).reshape(3, -1).T, real=is_real)


def periodic_parts(df: Any, coords: Matrix, kpts: Matrix) -> list[Matrix]:
    """Return each k point's AOs without their Bloch factor, with a row for each."""
    parts = [np.ascontiguousarray(ao.T) for ao in df._numint.eval_ao(df.cell, coords, kpts=kpts)]
    for k, part in zip(kpts, parts):
        if part.dtype.kind == "c":  # PySCF's are real at Gamma, and only there.
            part *= np.exp(-1j * (coords @ k))
    return parts


def kept_parts(df: Any, coords: Matrix, kpts: Matrix) -> list[Matrix]:
    """Return the same, from the last call if nothing has changed that PySCF computes them from."""
    from pyscf.lib import current_memory
    from pyscf.pbc.gto import eval_gto

    cell = df.cell
    reach = eval_gto._estimate_rcut(cell)
    images = eval_gto.get_lattice_Ls(cell, rcut=reach.max())
    sources = [cell._atm, cell._bas, cell._env, cell.cart, reach, images, coords, kpts]
    sources.append(type(df._numint).__qualname__)
    earlier, parts = kept.pop(df, ([], []))
    if not earlier or not all(map(np.array_equal, earlier, sources)):
        parts.clear()
        parts = periodic_parts(df, coords, kpts)
    # PySCF's other steps size their work by the memory that is left, so half is left to them.
    if current_memory()[0] < df.max_memory / 2:
        kept[df] = [np.array(source) for source in sources], parts
    return parts


def is_hermitian(dms: Matrix) -> bool:
    """Tell whether the matrices are finite, and Hermitian but for rounding."""
    error = abs(dms - dms.conj().swapaxes(-1, -2)).max(initial=0)
    return bool(np.isfinite(error) and error <= 1e-14 * abs(dms).max(initial=0))


def orbitals_of(dm: Matrix, aos: Matrix) -> tuple[Matrix, Matrix]:
    """Return the eigenvalues that are more than rounding, and their eigenvectors on the grid."""
    weights, vectors = np.linalg.eigh(dm)
    used = abs(weights) > len(dm) * np.finfo(float).eps * abs(weights).max()
    return weights[used], vectors[:, used].T @ aos


def get_k_kpts(
    original: Callable[..., Any],
    keep_aos: bool,
    mydf: Any,
    dm_kpts: Any,
    hermi: int = 1,
    kpts: Any = ((0.0, 0.0, 0.0),),
    kpts_band: Any = None,
    exxdiv: Any = None,
) -> Any:
    """Stand in for pyscf.pbc.df.fft_jk.get_k_kpts."""
    from pyscf.pbc import tools
    from pyscf.pbc.df import df_jk

    cell, mesh = mydf.cell, tuple(map(int, mydf.mesh))
    points, given = np.asarray(kpts), np.asarray(dm_kpts)
    dms = df_jk._format_dms(given, points)
    by_pyscf = functools.partial(original, mydf, dm_kpts, hermi, points, kpts_band, exxdiv)
    is_periodic = cell.dimension != 1 and cell.low_dim_ft_type != "inf_vacuum"
    if not (is_periodic and points.ndim == 2 and dms.size > 0 and is_hermitian(dms)):
        return by_pyscf()

    coords, g = mydf.grids.coords, cell.get_Gv(mesh)
    aos = (kept_parts if keep_aos else periodic_parts)(mydf, coords, points)
    band_points = df_jk._format_kpts_band(kpts_band, points)
    band_aos = aos if kpts_band is None else periodic_parts(mydf, coords, band_points)
    plan = plan_for(mesh, all(array.dtype.kind == "f" for array in (dms, *aos, *band_aos)))

    @functools.lru_cache(maxsize=8 * len(points))
    def kernel(*q: float) -> Any:
        return tools.get_coulG(cell, np.array(q), exxdiv, mydf, mesh, Gv=g)

    if np.iscomplexobj(kernel(*points[0] - band_points[0])):
        return by_pyscf()
    vk = np.empty((len(dms), len(band_points), *dms.shape[2:]), plan.grid_dtype)
    for dm, matrices in zip(dms, vk):
        occupied = list(map(orbitals_of, dm, aos))
        for k_band, u, matrix in zip(band_points, band_aos, matrices):
            bands = np.asarray(u, plan.grid_dtype).reshape(-1, *mesh)
            sums = np.zeros_like(bands)
            for k, (weights, orbitals) in zip(points, occupied):
                grids = orbitals.reshape(-1, *mesh)
                plan.exchange(
                    kernel(*k - k_band), bands, orbitals=grids, weights=weights, out=sums, keep=1
                )
            matrix[:] = np.conj(sums, out=sums).reshape(u.shape) @ u.T
    vk *= cell.vol / len(coords) / len(points)
    return df_jk._format_jks(vk, given, kpts_band, points)
