"""`python -m nmt.inference.record` writes `assets/openings.json` anew."""

from nmt.inference.loading import load
from nmt.store.examples import examples
from nmt.store.openings import record

if __name__ == "__main__":
    pages = (each for each in examples().values() if each.glossary)
    record(load(page.model).translate(next(iter(page.look))) for page in pages)
