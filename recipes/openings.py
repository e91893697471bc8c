"""`python -m recipes.openings` records each translation page's first example anew."""

import msgspec

import nmt
from nmt.results.translation import Translation
from nmt.store.examples import examples
from nmt.store.openings import ARRAYS, FILE, Recorded


def _recorded(result: Translation) -> Recorded:
    arrays = {name: getattr(result, name) for name in ARRAYS}
    lists = {n: a.astype(float).round(6).tolist() for n, a in arrays.items() if a is not None}
    return Recorded(result.source, result.target, list(result.runners_up), lists)


if __name__ == "__main__":
    firsts = {page.model: next(iter(page.look)) for page in examples().values() if page.glossary}
    found = {name: _recorded(nmt.load(name).translate(text)) for name, text in firsts.items()}
    FILE.write_bytes(msgspec.json.encode(found) + b"\n")
