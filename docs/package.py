"""A recipe for Spack 1.0. It has not been tried.

Copy it into a package repository as packages/ferry/package.py. Then, in ferry's source folder:

    spack dev-build ferry@0.2.0 +mpi +fortran +cuda
"""

from spack.package import depends_on, license, variant, version
from spack_repo.builtin.build_systems.meson import MesonPackage


class Ferry(MesonPackage):
    """Plane-wave transforms and device memory on a backend chosen at run time."""

    license("BSD-3-Clause")
    version("0.2.0")

    variant("openmp", default=True, description="Threads in the host backend")
    variant("mpi", default=True, description="The distributed transform")
    variant("fortran", default=True, description="The Fortran modules")
    variant("cuda", default=False, description="The CUDA plugin")
    variant("hip", default=False, description="The HIP plugin")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("meson@1:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("fmt@9:", type="build")
    depends_on("highway@1:", type="build")
    depends_on("nlohmann-json@3.9:", type="build")
    depends_on("mpi", when="+mpi")
    depends_on("cuda", when="+cuda")
    depends_on("hip+rocm", when="+hip")
    depends_on("hipfft+rocm", type="run", when="+hip")

    def meson_args(self) -> list[str]:
        parts = ("openmp", "mpi", "fortran", "cuda", "hip")
        chosen = [part for part in parts if self.spec.satisfies(f"+{part}")]
        enabled = [f"-D{part}=enabled" for part in (*chosen, "sim", "openacc", "spfft")]
        return ["-Dauto_features=disabled", *enabled]
