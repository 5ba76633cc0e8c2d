"""Fails if a public name has no comment, or if a setting has no row in docs/settings.md.

Doxygen's own warnings pass over the values of an enum, and over a header that has no comment.
The argument is the folder of Doxygen's XML.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse

ROOT = Path(__file__).resolve().parents[2]


def text_of(element: Element, *tags: str) -> str:
    """Return the text inside those children of the element."""
    return "".join("".join(child.itertext()) for child in element if child.tag in tags).strip()


def public_names(xml: Path) -> Iterator[tuple[str, Element]]:
    """Yield each header, type, member and constant, with its full name."""
    for file in sorted(xml.glob("*.xml")):
        for compound in parse(file).findall("compounddef[@language='C++']"):
            owner = text_of(compound, "compoundname")
            if compound.get("prot") == "private" or owner == "std":
                continue
            yield owner, compound
            for member in compound.findall(".//memberdef[@prot='public']"):
                for item in (member, *member.findall("enumvalue")):
                    yield f"{owner}: {text_of(item, 'name')}", item


def settings_read() -> set[str]:
    """Return the variables in the table of settings, which are all that the sources can read."""
    table = (ROOT / "core/toolkit/settings.hpp").read_text()
    return set(re.findall(r'\{"(FERRY_\w+)"', table))


names = list(public_names(Path(sys.argv[1])))
faults = [
    f"{name} has no comment."
    for name, element in names
    if not text_of(element, "briefdescription", "detaileddescription")
]
settings = settings_read()
rows = set(re.findall(r"(?m)^\| `(FERRY_\w+)` \|", (ROOT / "docs/settings.md").read_text()))
faults += [f"{name} has no row in docs/settings.md." for name in sorted(settings - rows)]
faults += [
    f"No code reads {name}, which docs/settings.md lists." for name in sorted(rows - settings)
]
if not names:
    faults.append(f"{sys.argv[1]} holds no names.")
if faults:
    sys.exit("\n".join(faults))
print(f"{len(names)} public names and {len(settings)} settings are described.")
