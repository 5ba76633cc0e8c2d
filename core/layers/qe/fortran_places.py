"""Finds places in a free-form Fortran source, by its routines' names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

DECLARATION = (
    r"(use|implicit|integer|real|complex|logical|character|double precision|external)\b(?! ?=)"
    r"|type ?\("
)


class Refusal(Exception):
    """Why a tree is left as it is."""


@dataclass
class Statement:
    """A statement in lower case, with no comments or label, and single spaces between words only."""

    text: str
    start: int  # its first line, counted from 0
    end: int  # the line after its last


def statements(lines: list[str]) -> Iterator[Statement]:
    """Yield each statement, and each line of the preprocessor."""
    text, start = "", 0
    for number, line in enumerate(lines):
        code = re.sub(r"""('[^']*'|"[^"]*")|!.*""", r"\1", line).strip()
        if not code:
            continue
        if not text:
            start = number
        text += " " + code.strip("&")
        if not code.endswith("&"):
            yield Statement(tidy(text), start, number + 1)
            text = ""


def tidy(code: str) -> str:
    """Spell a statement in one way, so that patterns need not allow for case, spaces or quotes."""
    words = " ".join(code.lower().replace('"', "'").split())
    return re.sub(r"^\w+:(?=do\b|if\b)", "", re.sub(r" ?([^\w ]) ?", r"\1", words))


class Routine:
    """The statements of one subroutine or function, without the routines that it contains."""

    def __init__(self, lines: list[str], name: str) -> None:
        self.name = name
        source = list(statements(lines))
        heads = [
            i for i, s in enumerate(source) if re.match(rf"(subroutine|function) {name}\b", s.text)
        ]
        if len(heads) != 1:
            raise Refusal(f"it has {len(heads)} routines called {name}, and not one")
        self.body: list[Statement] = []
        for statement in source[heads[0] + 1 :]:
            if re.match(r"contains$|end ?(subroutine|function)\b|end$", statement.text):
                break
            self.body.append(statement)

    def find(self, pattern: str, after: Statement | None = None) -> Statement:
        """Return the only statement that starts with the pattern, or the first after another."""
        found = [s for s in self.body if re.match(pattern, s.text)]
        if after is not None:
            found = [s for s in found if s.start >= after.end][:1]
        if len(found) != 1:
            raise Refusal(f"{self.name} has {len(found)} statements like `{pattern}`, and not one")
        return found[0]

    def opening(self) -> int:
        """Return the first line that follows all declarations, and lies in no #if."""
        line, depth, is_pending = None, 0, False
        for statement in self.body:
            depth += statement.text.startswith("#if") - statement.text.startswith("#endif")
            is_pending = is_pending or bool(re.match(DECLARATION, statement.text))
            if is_pending and depth == 0:
                line, is_pending = statement.end, False
        if line is None:
            raise Refusal(f"{self.name} has no declarations")
        return line
