"""ferry-port-qe on a stand-in tree, whose files have QE's routine names and none of its code."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COMMAND = Path(__file__).resolve().parents[2] / "core/layers/qe/ferry-port-qe"


def routine(name, *body, kind="subroutine"):
    lines = f"{kind} {name}()", "Implicit None", "integer :: i, &", "! a remark", "  j", *body
    return "".join(f"  {line}\n" for line in lines) + f"  End {kind}\n"


def loop(head):
    return f"outer : Do  {head}, &", "   & 9", "j = 2", "end do outer"


BRANCHES = "#if defined(A)", "real :: a", "a = 1", "#else", "real :: b", "b = 1", "#endif", "j = 1"
TREE = {
    "include/qe_version.h": "character(3) :: version_number='7.5'\n",
    "Modules/fft_rho.f90": "".join(
        routine(f"rho_{way}_{spins}spin", "j = 1") for way in ("r2g", "g2r") for spins in "1N"
    ),
    "Modules/gradutils.f90": routine("fft_gradient_g2r", *BRANCHES)
    + routine("fft_graddot", *BRANCHES),
    "Modules/mp_exx.f90": "",
    "PW/src/exx_band.f90": "",
    "PW/src/vloc_psi_acc.f90": "",
    "PW/src/set_vrs.f90": routine("set_vrs", "if (doublegrid) &", "call smooth()", "j = 1"),
    "PW/src/h_psi.f90": routine("h_psi")
    + routine(
        "h_psi_",
        "if (gamma_only) then ! too early",
        "end if",
        'call start_clock("stand-in:pot")',
        "if (gamma_only) then ! the choice",
        "end if",
    ),
    "PW/src/h_psi_meta.f90": routine(
        "h_psi_meta", "call start_clock('a!')", "j = 1", "call stop_clock('a!')"
    ),
    "PW/src/sum_band.f90": "".join(
        routine(name, *loop("ibnd = ibnd_start")) + routine(name + "_tg", "j = 1")
        for name in ("sum_band_gamma", "sum_band_k")
    ),
    "PW/src/exx.f90": "! Schr\xf6dinger, in Latin-1 \x85\r\n"
    + "".join(routine(name, "j = 1") for name in ("vexx_gamma", "vexx_k", "vexx_k_gpu"))
    + "".join(
        routine(name, *loop("iegrp = 1"), kind="function")
        for name in ("exxenergy2_gamma", "exxenergy2_k", "exx_stress")
    ),
    "PW/src/print_clock_pw.f90": routine("print_clock_pw", "call show('fftw')"),
    "make.inc": "IFLAGS = -Iown\nLD_LIBS = -lown\n",
    "install/make.inc.in": "LD_LIBS = to be filled\n",
    "install/makedeps.sh": '#!/bin/sh\nlibdeps=own\ncudadeps=\necho "$libdeps"\n',
    "Modules/Makefile": "include ../make.inc\nlibqemod.a:\n\t@echo $? $(IFLAGS) $(LD_LIBS)\n%.o:\n\t@:\n",
    "PW/src/Makefile": "libpw.a:\n",
    "Modules/CMakeLists.txt": "add_library(qe_modules)\n",
    "PW/CMakeLists.txt": "add_library(qe_pw)\n",
}


class PortCommand(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.tree = self.folder / "q e"
        for name, text in TREE.items():
            self.write(name, text)
        (self.tree / "install/makedeps.sh").chmod(0o755)
        package = "Name: a\nDescription: a\nVersion: 1\nCflags: -I/a\\ b\nLibs: -L/c -lferry\n"
        (self.folder / "ferry-mpi-fortran.pc").write_text(package)

    def write(self, name, text):
        (self.tree / name).parent.mkdir(parents=True, exist_ok=True)
        (self.tree / name).write_bytes(text.encode("latin-1"))

    def read(self, name):
        return (self.tree / name).read_bytes().decode("latin-1")

    def state(self):
        files = filter(Path.is_file, self.tree.rglob("*"))
        return {path: (path.read_bytes(), path.stat().st_mode) for path in files}

    def command(self, *options):
        env = os.environ | {"PKG_CONFIG_LIBDIR": str(self.folder), "PKG_CONFIG_PATH": ""}
        words = [sys.executable, COMMAND, self.tree, *options]
        return subprocess.run(words, env=env, capture_output=True, text=True, check=False)

    def succeeds(self, *options):
        done = self.command("--allow-changes", *options)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def refuses(self, words, options=("--allow-changes",)):
        before = self.state()
        done = self.command(*options)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, f"^ferry-port-qe: .*{words}.*Nothing was changed.$")
        self.assertEqual(self.state(), before)

    def test_each_insertion_has_its_place(self):
        self.succeeds()
        added = r"! added by ferry-port-qe\n(?:(?!! end).*\n)*.*{}.*\n(?:(?!! end).*\n)*! end.*\n"
        for name, count, before, words, after in [
            ("Modules/fft_rho.f90", 4, "  j", "qe_to_", "j = 1"),
            ("Modules/gradutils.f90", 2, "#endif", "miller_of", "j = 1"),
            ("PW/src/set_vrs.f90", 1, "  j", "#if 0", r"if \(doublegrid"),
            ("PW/src/set_vrs.f90", 1, r"smooth\(\)", "#endif", "j = 1"),
            ("PW/src/h_psi.f90", 1, r'pot"\)', "ferry_vloc_psi", ".*the choice"),
            ("PW/src/h_psi_meta.f90", 1, "start_clock.*", r"stop_clock\('a!'\)", "j = 1"),
            ("PW/src/sum_band.f90", 2, "  j", "ferry_add_bands", "outer"),
            ("PW/src/sum_band.f90", 2, "& 9", "exit", "j = 2"),
            ("PW/src/sum_band.f90", 2, "  j", "call sum_band_", "j = 1"),
            ("PW/src/exx.f90", 2, "  j", "ferry_vexx", "j = 1"),
            ("PW/src/exx.f90", 3, "& 9", "ferry_pair_", "j = 2"),
            ("PW/src/print_clock_pw.f90", 1, "fftw.*", "'ferry'", "End"),
        ]:
            places = re.findall(f"{before}\n{added.format(words)}  {after}", self.read(name))
            self.assertEqual(len(places), count, (name, words))
        self.assertEqual(
            self.read("PW/src/ferry_pw.f90"), COMMAND.with_name("ferry_pw.f90").read_text()
        )

    def test_the_builds_get_the_modules_and_the_flags(self):
        self.succeeds()
        made = subprocess.check_output(
            ["make", "-s", "libqemod.a"], cwd=self.tree / "Modules", text=True
        )
        self.assertEqual(made, "ferry_qe.o ferry_fields.o -Iown -I/a b -lown -L/c -lferry\n")
        outside = subprocess.check_output(self.tree / "install/makedeps.sh", text=True)
        self.assertEqual(outside, "own ferry ferry_mpi\n")
        self.assertIn("PUBLIC [=[-I/a b]=])", self.read("Modules/CMakeLists.txt"))
        self.assertIn("src/ferry_pw.f90", self.read("PW/CMakeLists.txt"))

    def test_repeating_and_undoing(self):
        self.write("Modules/make.depend", "a.o : b.o\n")
        before = self.state()
        self.assertIn("nothing to change", self.succeeds("--undo"))
        self.succeeds()
        ported = self.state()
        self.assertIn("nothing to change", self.succeeds())
        self.assertEqual(self.state(), ported)
        self.write("Modules/make.depend", "a.o : ferry_fields.o\na.o : b.o\n")
        self.succeeds("--undo")
        self.assertEqual(self.state(), before)

    def test_a_tree_that_is_configured_after_the_port(self):
        (self.tree / "make.inc").unlink()
        self.succeeds()
        self.assertIn("-lferry", self.read("install/make.inc.in"))
        self.write("make.inc", self.read("install/make.inc.in"))
        self.succeeds("--undo")
        self.assertEqual(self.read("make.inc"), TREE["install/make.inc.in"])

    def test_code_that_is_not_the_release(self):
        self.refuses("fft_rho.f90 is not that of QE 7.5.*--allow-changes", options=())

    def test_trees_that_it_does_not_know(self):
        exx = TREE["PW/src/exx.f90"]
        for name, text, words in [
            ("include/qe_version.h", "version_number = '7.4.1'", "is QE 7.4.1"),
            (
                "PW/src/exx.f90",
                exx.replace("exx_stress", "other"),
                "exx.f90.*0 routines called exx_stress",
            ),
            ("PW/src/exx.f90", exx.replace("iegrp", "i"), "exxenergy2_gamma has 0 statements"),
            ("PW/src/exx.f90", exx + "! added by ferry-port-qe\n", "without the other"),
            ("PW/CMakeLists.txt", "\n", "does not mention qe_pw"),
            ("make.inc", "DFLAGS = -D__CUDA\nLD_LIBS =\n", "GPU build"),
        ]:
            self.write(name, text)
            self.refuses(words)
            self.write(name, TREE[name])
        self.write("Modules/ferry_grid.f90", "")
        self.refuses("ported by hand")
        (self.tree / "include/qe_version.h").unlink()
        self.refuses("Name the top folder")

    def test_missing_files(self):
        (self.tree / "PW/CMakeLists.txt").unlink()
        self.refuses("No such file.*CMakeLists.txt")
        (self.folder / "ferry-mpi-fortran.pc").unlink()
        self.refuses("PKG_CONFIG_PATH")

    def test_a_write_that_fails_at_the_last_file(self):
        (self.tree / "PW/src/.ferry_pw.f90.ferry").mkdir()
        self.refuses("Is a directory")


if __name__ == "__main__":
    unittest.main()
