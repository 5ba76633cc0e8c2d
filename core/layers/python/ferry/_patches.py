"""Replacing another package's functions, and putting them back."""

import warnings
from typing import Any


class Patches:
    """The attributes that ferry has replaced in one package, whose insides it knows at `release`."""

    def __init__(self, package: str, release: str) -> None:
        self._package, self._release = package, release
        self._originals: dict[tuple[object, str], Any] = {}

    def knows(self, version: str) -> bool:
        """Tell whether that version belongs to the known release, and warn if it does not."""
        if version.split(".")[:2] == self._release.split("."):
            return True
        warnings.warn(
            f"ferry knows {self._package} {self._release}, but this is {version}. "
            f"Nothing was changed, so {self._package} keeps its own transforms.",
            RuntimeWarning,
            stacklevel=3,
        )
        return False

    def replace(self, owner: object, name: str, value: object) -> None:
        """Set an attribute of a class or a module. Doing so twice still remembers the original."""
        self._originals.setdefault((owner, name), getattr(owner, name))
        setattr(owner, name, value)

    def original(self, owner: object, name: str) -> Any:
        """Return an attribute as the package defined it."""
        return self._originals.get((owner, name), getattr(owner, name))

    def restore(self) -> None:
        """Put every original back."""
        while self._originals:
            (owner, name), value = self._originals.popitem()
            setattr(owner, name, value)
