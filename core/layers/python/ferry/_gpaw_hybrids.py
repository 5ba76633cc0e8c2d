"""The loop over pairs of GPAW's hybrid functionals, as two applies for each occupied orbital.

A pair's density gets compensation charges before the Coulomb kernel, and its potential is projected
on their shapes after it, so PwPlan.exchange does not fit. The first apply takes conj(orbital) times
every band to the pairs' list, and the second takes the orbital times every potential back.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._plan import PwPlan

Matrix = NDArray[np.inexact]


class Compensation:
    """The compensation charges' shapes on the pairs' list. A moment is a factor on one shape."""

    def __init__(self, hamiltonian: Any, pair_list: Any) -> None:
        self.is_real = hamiltonian.real
        self.functions = hamiltonian.setups.create_compensation_charges(
            pair_list, hamiltonian.relpos_ac
        )
        self.functions._lazy_init()
        self.phases = self.functions._lfc.eikR_a
        # A column for each shape. On a half list the rows are real and imaginary parts in turn.
        shapes = self.functions._lfc.expand(cc=not self.is_real)
        self.to_list = shapes.conj().T / pair_list.dv
        self.to_moments = shapes
        if self.is_real:
            self.to_moments = 2 * shapes
            self.to_moments[0] = shapes[0]

    def parts(self, lists: Matrix) -> Matrix:
        """Return the view of some coefficients that the two matrices act on."""
        return lists.view(float) if self.is_real else lists


def add_pairs(
    waves: PwPlan,
    pairs: PwPlan,
    hamiltonian: Any,
    pair_list: Any,
    kernel: Matrix,
    orbitals: Any,
    bands: Any,
    projections: Any,
    result: Any,
    result_projections: Any,
    occupations: Matrix,
    wants_energy: bool,
    forces: Matrix | None,
    k_weight: float,
) -> float:
    """Add one k point's orbitals' exchange to the results, or else to `forces`. Return the energy.

    The arguments after the two plans are those of PWHybridHamiltonian._apply3.
    """
    from gpaw.new.pw import hybrids

    charges = Compensation(hamiltonian, pair_list)
    psi = waves.forward(np.asarray(bands.data))
    moments = charges.functions.layout.empty(len(psi))
    potentials = pair_list.empty(len(psi))
    lists = potentials.data
    # On a half list, each G but the first stands for -G too.
    counted_kernel = np.append(kernel[0], 2 * kernel[1:]) if charges.is_real else kernel
    energy = 0.0
    for j in np.flatnonzero(orbitals.f_n):
        phi, occupation = orbitals.ut_nR.data[j], orbitals.f_n[j]
        couplings = {a: q[j] * np.conj(charges.phases[a]) for a, q in orbitals.Q_aniL.items()}
        for a, coupling in couplings.items():
            np.matmul(projections[a], coupling, out=moments[a])
        np.matmul(moments.data, charges.to_list, out=charges.parts(lists))
        waves.apply(phi.conj(), psi, output_plan=pairs, out=lists, keep=1.0)
        if wants_energy:
            per_band = (lists.real**2 + lists.imag**2) @ counted_kernel
            energy += occupation * pair_list.dv * (occupations @ per_band)
        lists *= kernel

        if forces is not None:
            hybrids.forces(
                charges.functions,
                potentials,
                projections,
                moments,
                occupation,
                occupations,
                hamiltonian.nbzk,
                hamiltonian.delta_aiiL,
                orbitals.dP_anvi,
                j,
                charges.phases,
                forces,
                k_weight,
            )
            continue
        factor = -hamiltonian.exx_fraction * occupation / hamiltonian.nbzk
        pairs.apply(phi, lists, output_plan=waves, out=result.data, keep=1.0, scale=factor)
        np.matmul(charges.parts(lists), charges.to_moments, out=moments.data)
        for a, coupling in couplings.items():
            result_projections[a] += factor * (moments[a] @ coupling.conj().T)
    return energy
