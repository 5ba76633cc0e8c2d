"""A recipe for Spack 1.0. It has not been tried.

Copy it into a package repository as packages/ferry/package.py. Then, in ferry's source folder:

    spack dev-build ferry@0.4.0 +mpi +fortran +cuda cuda_arch=90
"""

from spack.package import EnvironmentModifications, depends_on, license, variant, version
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.meson import MesonPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class Ferry(MesonPackage, CudaPackage, ROCmPackage):
    """Plane-wave transforms and device memory on a backend chosen at run time."""

    license("BSD-3-Clause")
    version("0.4.0")

    variant("openmp", default=True, description="Threads in the host backend")
    variant("mpi", default=True, description="The distributed transform")
    variant("fortran", default=True, description="The Fortran modules")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("meson@1:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("fmt@9:", type="build")
    depends_on("highway@1:", type="build")
    depends_on("nlohmann-json@3.9:", type="build")
    depends_on("mpi", when="+mpi")
    depends_on("cuda@12:", when="+cuda")
    depends_on("hipfft+rocm", type=("link", "run"), when="+rocm")

    def setup_build_environment(self, env: EnvironmentModifications) -> None:
        # The plugin opens hipFFT at run time, and finds it through its own run path.
        if self.spec.satisfies("+rocm"):
            env.append_flags("LDFLAGS", f"-Wl,-rpath,{self.spec['hipfft'].prefix.lib}")

    def meson_args(self) -> list[str]:
        options = {"openmp": "openmp", "mpi": "mpi", "fortran": "fortran", "cuda": "cuda"}
        options["rocm"] = "hip"
        chosen = [option for part, option in options.items() if self.spec.satisfies(f"+{part}")]
        args = ["-Dauto_features=disabled"]
        args += [f"-D{option}=enabled" for option in (*chosen, "sim", "openacc", "spfft")]
        for part, name, option, prefix in (
            ("cuda", "cuda_arch", "nvidia_targets", "sm_"),
            ("rocm", "amdgpu_target", "amd_targets", ""),
        ):
            if self.spec.satisfies(f"+{part}") and not self.spec.satisfies(f"{name}=none"):
                targets = ",".join(prefix + target for target in self.spec.variants[name].value)
                args.append(f"-D{option}={targets}")
        return args
