"""The examples, the stubs, and the guards of the hooks. tests/release/ runs GPAW and PySCF."""

import runpy
import sys
import types
from pathlib import Path

import pytest
from oracle import run_python

import ferry

EXAMPLES = Path(__file__).parents[2] / "examples/python"


def test_the_tutorial(capsys):
    runpy.run_path(EXAMPLES / "tutorial.py")
    # The lowest eigenvalue of Mathieu's equation at q = 1 is a = -0.4551386, and the energy a / 8.
    assert "-0.056892 hartree" in capsys.readouterr().out


def test_the_plot(tmp_path, monkeypatch):
    monkeypatch.setenv("MPLCONFIGDIR", str(tmp_path))
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(EXAMPLES / "plot_potential.py")
    assert names["error"] < 1e-6
    assert (tmp_path / "potential.png").read_bytes().startswith(b"\x89PNG")


def test_the_scipy_example():
    assert runpy.run_path(EXAMPLES / "scipy_fft.py")["error"] < 1e-13


def test_ferry_may_be_imported_before_scipy():
    assert (
        run_python("import ferry, scipy.spatial; print(ferry.backend())").strip() == ferry.backend()
    )


def test_results_have_array_types():
    from mypy import api

    calls = Path(__file__).with_name("typed_calls.py")
    report, _, status = api.run(["--cache-dir", "/dev/null", str(calls)])
    assert status == 0, report


def test_the_stub_names_what_the_extension_has():
    stub = {"Sequence", "Any"}
    namespace = {}
    text = Path(ferry.__file__).with_name("_core.pyi").read_text()
    exec("from __future__ import annotations\n" + text, namespace)  # noqa: S102
    declared = {*namespace, *namespace["__annotations__"]} - stub - {"annotations"}
    assert {n for n in declared if n[0] != "_"} == {n for n in dir(ferry._core) if n[0] != "_"}


@pytest.mark.parametrize(("name", "version"), [("gpaw", "26.70.0"), ("pyscf", "2.1.4")])
def test_an_unknown_version_is_left_alone(name, version, monkeypatch):
    stranger = types.SimpleNamespace(__version__=version)
    monkeypatch.setitem(sys.modules, name, stranger)
    with pytest.warns(RuntimeWarning, match=f"this is {version}. Nothing was changed"):
        assert getattr(ferry, name).enable() is False
    getattr(ferry, name).disable()
    assert vars(stranger) == {"__version__": version}
