"""The Python program of docs/tutorial.md prints what that page shows."""

import runpy
from pathlib import Path

import ferry

ROOT = Path(__file__).parents[2]


def test_the_tutorial_applies_its_potential(capsys):
    runpy.run_path(ROOT / "examples/tutorial/vpsi.py")
    shown = capsys.readouterr().out.replace(f"on {ferry.backend()}", "on host")
    assert f"```\n{shown}```" in (ROOT / "docs/tutorial.md").read_text()
