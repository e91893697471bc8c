"""`make bench`: every figure of docs/performance.md, one part after another."""

import argparse
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.setting import Setting
from nmt.corpora.downloads import download

PARTS = ("inference", "pages", "load", "training")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
parser.add_argument("--corpus", type=Path, help="Tatoeba's ara.txt; by default it is downloaded")
parser.add_argument("--peers", type=Path, default=Path(".peers"))
arguments = parser.parse_args()
corpus = arguments.corpus or download("tatoeba-english-arabic", lambda done, total: None)
with tempfile.TemporaryDirectory() as scratch:
    setting = Setting(corpus.resolve(), arguments.peers.absolute(), Path(scratch))
    for part in arguments.parts or PARTS:
        import_module(f"benchmarks.{part}").run(setting)
