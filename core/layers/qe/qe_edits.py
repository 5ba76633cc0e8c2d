"""What ferry-port-qe inserts in Quantum ESPRESSO 7.5, and where.

Each function takes a file's lines, and yields pairs: a line's number, and text to put before it.
Nothing is ever removed, so taking the text out again gives the file back.
"""

import re
import shlex
from collections.abc import Callable, Iterator
from textwrap import dedent, indent

from fortran_places import Refusal, Routine

Insertions = Iterator[tuple[int, str]]
Edit = Callable[[list[str]], Insertions]

# The files that the tree gains.
MODULES = "Modules/ferry_qe.f90", "Modules/ferry_fields.f90", "PW/src/ferry_pw.f90"


def using(module: str, code: str) -> str:
    """Return the code in a block that sees one of the port's modules."""
    return f"block\n  use {module}\n{indent(dedent(code).strip(), '  ')}\nend block"


def when(condition: str, code: str) -> str:
    """Return the code in an IF."""
    return f"if ({condition}) then\n{indent(code, '  ')}\nend if"


def fft_rho(lines: list[str]) -> Insertions:
    """Transform densities and potentials."""
    grid = "grid_of(desc), miller_of(desc)"
    each = "do iss = 1, size({}, 2)\n  {}\nend do"
    to_g = {
        "rho_r2g_1spin": f"call qe_to_g({grid}, rhor, rhog(:, 1), v)",
        "rho_r2g_nspin": each.format(
            "rhor", f"call qe_to_g({grid}, rhor(:, iss), rhog(:, iss), v)"
        ),
    }
    to_r = {
        "rho_g2r_1spin": f"call qe_to_r({grid}, rhog, rhor(:desc%nnr))",
        "rho_g2r_nspin": each.format(
            "rhog", f"call qe_to_r({grid}, rhog(:, iss), rhor(:desc%nnr, iss))"
        ),
    }
    for name, code in (to_g | to_r).items():
        block = using("ferry_fields", code) + "\nreturn"
        yield (
            Routine(lines, name).opening(),
            when(".not. present(igs)", block) if name in to_g else block,
        )


def gradutils(lines: list[str]) -> Insertions:
    """Take gradients and divergences."""
    for name, call, result in (
        ("fft_gradient_g2r", "qe_gradient", "ga"),
        ("fft_graddot", "qe_divergence", "da"),
    ):
        code = f"call {call}(grid_of(dfft), miller_of(dfft), tpiba, g, a, {result})"
        yield Routine(lines, name).opening(), using("ferry_fields", code) + "\nreturn"


def set_vrs(lines: list[str]) -> Insertions:
    """Bring the potential to the smooth grid."""
    own = Routine(lines, "set_vrs").find(r"if\(doublegrid\)call")
    code = """
        complex(dp), allocatable :: vg(:)
        allocate (vg(dfftp%ngm))
        call qe_to_g(grid_of(dfftp), miller_of(dfftp), vrs(:, is), vg)
        call qe_to_r(grid_of(dffts), miller_of(dffts), vg, vrs(:dffts%nnr, is))
    """
    yield own.start, when("doublegrid", using("ferry_fields", code)) + "\n#if 0"
    yield own.end, "#endif"


def h_psi(lines: list[str]) -> Insertions:
    """Apply the local potential, as one more branch in front of QE's."""
    routine = Routine(lines, "h_psi_")
    choice = routine.find(r"if\(gamma_only\)then", after=routine.find(r".*start_clock.*:pot'"))
    code = indent(using("ferry_pw", "call ferry_vloc_psi(n, vrs, psi, hpsi)"), "  ")
    yield choice.start, f"if (.not. real_space) then\n{code}\nelse &"


def h_psi_meta(lines: list[str]) -> Insertions:
    """Apply meta-GGA's term, inside the routine's own clock."""
    routine = Routine(lines, "h_psi_meta")
    code = using("ferry_pw", "call ferry_meta_psi(np, kedtau, psip, hpsi)")
    stop = routine.find("call stop_clock").text
    yield routine.find("call start_clock").end, f"{code}\n{stop}\nreturn"


def sum_band(lines: list[str]) -> Insertions:
    """Add up the density and the kinetic density. ferry shares out the bands without task groups."""
    code = """
        call ferry_add_bands(ik, ibnd_start, ibnd_end, evc, rho%of_r)
        if (lxdm .or. xclib_dft_is('meta')) call ferry_add_kinetic(ik, ibnd_start, ibnd_end, evc, rho%kin_r)
    """
    for name in "sum_band_gamma", "sum_band_k":
        loop = Routine(lines, name).find("do ibnd=ibnd_start")
        yield loop.start, using("ferry_pw", code)
        yield loop.end, "exit"
        yield Routine(lines, name + "_tg").opening(), f"call {name}()\nreturn"


def exx(lines: list[str]) -> Insertions:
    """Do exact exchange, its energy and its stress. QE's stress has no augmentation charges."""
    unaugmented = ".not. (okvan .or. okpaw)"
    for name in "vexx_gamma", "vexx_k":
        code = "call ferry_vexx(dfftt, gt, exxbuff, x_occupation, exxalfa, n, m, psi, hpsi)"
        yield (
            Routine(lines, name).opening(),
            when(unaugmented, using("ferry_pw", code) + "\nreturn"),
        )

    pairs = "dfftt, ikk, exxbuff(:, :, ikq), x_occupation(:, ik)"
    for name, kernel in ("exxenergy2_gamma", "fac"), ("exxenergy2_k", "coulomb_fac(:, iq, ikk)"):
        ring = Routine(lines, name).find("do iegrp=")
        code = f"energy = energy + exxalfa* &\n  ferry_pair_energy({pairs}, {kernel})"
        yield ring.end, when(unaugmented, using("ferry_pw", code) + "\nexit")
    code = f"exx_stress_ = exx_stress_ + exxalfa* &\n  ferry_pair_stress({pairs}, fac, fac_stress, fac_tens)"
    yield Routine(lines, "exx_stress").find("do iegrp=").end, using("ferry_pw", code) + "\nexit"


def print_clock_pw(lines: list[str]) -> Insertions:
    """Report ferry's time below that of QE's own transforms."""
    yield Routine(lines, "print_clock_pw").find(r".*'fftw'").end, "call print_clock('ferry')"


SOURCES: dict[str, Edit] = {
    "Modules/fft_rho.f90": fft_rho,
    "Modules/gradutils.f90": gradutils,
    "PW/src/set_vrs.f90": set_vrs,
    "PW/src/h_psi.f90": h_psi,
    "PW/src/h_psi_meta.f90": h_psi_meta,
    "PW/src/sum_band.f90": sum_band,
    "PW/src/exx.f90": exx,
    "PW/src/print_clock_pw.f90": print_clock_pw,
}

# The files of the release that hold code which the port bypasses, or data whose layout it relies on.
# A change there could go unused without a word. See `digest` in ferry-port-qe.
RELEASED = {
    "Modules/fft_rho.f90": "790e46201437",
    "Modules/gradutils.f90": "ef9c5c43207a",
    "Modules/mp_exx.f90": "cfd134ccf1cc",
    "PW/src/exx.f90": "35998d9db338",
    "PW/src/exx_band.f90": "c17a1208d2e3",
    "PW/src/h_psi.f90": "49e030abcd6d",
    "PW/src/h_psi_meta.f90": "69a2ff3b6e90",
    "PW/src/sum_band.f90": "d5a9b3795e22",
    "PW/src/vloc_psi_acc.f90": "9b7ed3e46dc6",
}


def at_end(needed: str, text: str) -> Edit:
    """Return the edit that appends text to a file, which must mention what that text refers to."""

    def edit(lines: list[str]) -> Insertions:
        if not re.search(rf"\b{needed}\b", "".join(lines)):
            raise Refusal(f"it does not mention {needed}")
        yield len(lines), dedent(text).strip()

    return edit


def makedeps(lines: list[str]) -> Insertions:
    """Tell `make depend` that ferry's own modules lie outside the tree."""
    places = [i for i, line in enumerate(lines) if re.match(r"\s*cudadeps=", line)]
    if len(places) != 1:
        raise Refusal(f"it sets cudadeps {len(places)} times, and not once")
    yield places[0], 'libdeps="$libdeps ferry ferry_mpi"'


def build_files(cflags: str, libs: str) -> dict[str, Edit]:
    """Return the edits of both build systems, for flags as pkg-config prints them."""
    make = f"IFLAGS += {cflags}\nLD_LIBS += {libs}".replace("$", "$$").replace("#", r"\#")
    compile_options, libraries = (
        " ".join(f"[=[{word}]=]" for word in shlex.split(flags)) for flags in (cflags, libs)
    )
    return {
        "make.inc": at_end("LD_LIBS", make),
        "install/make.inc.in": at_end("LD_LIBS", make),
        "install/makedeps.sh": makedeps,
        "Modules/Makefile": at_end(
            "libqemod.a",
            """
            libqemod.a fft_rho.o gradutils.o: ferry_qe.o ferry_fields.o
            ferry_fields.o: ferry_qe.o
            """,
        ),
        "PW/src/Makefile": at_end(
            "libpw.a",
            """
            libpw.a exx.o h_psi.o h_psi_meta.o sum_band.o: ferry_pw.o
            ferry_pw.o: exx_band.o exx_base.o pwcom.o
            ferry_pw.o set_vrs.o: ../../Modules/ferry_fields.o
            """,
        ),
        "Modules/CMakeLists.txt": at_end(
            "qe_modules",
            f"""
            target_sources(qe_modules PRIVATE ferry_qe.f90 ferry_fields.f90)
            target_compile_options(qe_modules PUBLIC {compile_options})
            target_link_libraries(qe_modules PUBLIC {libraries})
            """,
        ),
        "PW/CMakeLists.txt": at_end("qe_pw", "target_sources(qe_pw PRIVATE src/ferry_pw.f90)"),
    }
