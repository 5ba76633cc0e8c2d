"""Prints a header with its plain comments marked as Doxygen's. Every line keeps its number.

A comment describes the name on its own line, or else the name beneath it. One that opens the
file, or that a blank line follows, describes the file.
"""

import re
import sys
from pathlib import Path

BLOCK = r"/\*(?:(?!\*/).)*\*/"
LINES = r"//[^\n]*(?:\n *//[^\n]*)*"
COMMENT = re.compile(rf"^ *(?P<alone>{BLOCK}|{LINES})|{BLOCK}|//[^\n]*", re.DOTALL | re.MULTILINE)


def mark(comment: re.Match[str], file_name: str) -> str:
    """Return one comment, marked for what it describes."""
    text = comment[0]
    if comment["alone"] is None:
        return "" if text.startswith("// namespace") else f"{text[:2]}!<{text[2:]}"
    # A formula is indented by two spaces, and Markdown wants at least four.
    text = re.sub(r"(?m)^( *(?:\*|//))   ", r"\1       ", text)
    text = re.sub(r"(?m)^( *(?:/\*|//))", r"\1!", text)
    if comment.start() == 0 or comment.string.startswith("\n\n", comment.end()):
        return text.replace("!", rf"! \file {file_name}", 1)
    return text


header = Path(sys.argv[1])
sys.stdout.write(COMMENT.sub(lambda comment: mark(comment, header.name), header.read_text()))
