"""A fingerprint of the code that a LiteRT graph is made from.

It is part of a graph's file name, so a change to a network can never meet an outdated graph. It
leaves out comments and docstrings. It is computed from the text of the source, because a syntax
tree differs between versions of Python and takes longer to build.
"""

import re
from hashlib import sha256
from pathlib import Path

from nmt.paths import PACKAGE
from nmt.results.runners_up import RUNNERS_UP
from nmt.text.tokens import PAD, START

# A graph depends on every module of nmt/networks but these.
UNRELATED_MODULES = {"devices.py"}
# It also depends on these constants, functions and classes from elsewhere. A test checks that they
# cover all that nmt/networks imports.
CONSTANTS = {"PAD": PAD, "START": START, "RUNNERS_UP": RUNNERS_UP}
DEFINITIONS = {
    "backends/litert/graphs.py": ("make_graphs",),
    "store/settings.py": ("RecurrentSettings", "TransformerSettings"),
    "store/weights.py": ("is_kv_cache", "is_transposed"),
}

_DOCSTRING_STRING_OR_COMMENT = re.compile(
    r'''
      \n[ ]*""" .*? """
    | (?P<string> """ .*? """ | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' )
    | \# [^\n]*
    ''',
    re.VERBOSE | re.DOTALL,
)


def fingerprint(package: Path = PACKAGE) -> bytes:
    """Return a hash of all the code and constants that go into a graph."""
    parts = [repr(CONSTANTS)]
    for name in sorted(path.name for path in (package / "networks").glob("*.py")):
        if name not in UNRELATED_MODULES:
            parts.append(bare_code(package / "networks" / name))
    for file, names in DEFINITIONS.items():
        code = bare_code(package / file)
        parts += [_definition(code, name) for name in names]
    return sha256("\n".join(parts).encode()).digest()


def bare_code(path: Path) -> str:
    """Return a module's source without its comments, docstrings and blank lines."""
    source = "\n" + path.read_text("utf-8")  # Reading it as text evens out the line endings.
    code = _DOCSTRING_STRING_OR_COMMENT.sub(lambda match: match["string"] or "", source)
    return "\n".join(filter(None, map(str.rstrip, code.split("\n"))))


def _definition(code: str, name: str) -> str:
    """Return a top-level function or class: its first line, and the indented lines after it."""
    match = re.search(rf"\n(?:def|class) {name}\b.*(?:\n[ )].*)*", code)
    if match is None:
        raise LookupError(f"{name} has moved or has a new name. Update DEFINITIONS in {__name__}.")
    return match[0]
