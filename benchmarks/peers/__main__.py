"""usage: python -m benchmarks.peers FOLDER. Prints each peer's times and outputs as JSON."""

import json
import sys

from benchmarks.peers.ctranslate import variants
from benchmarks.peers.handed import Handed
from benchmarks.timing import measure

handed = Handed(sys.argv[1])
single, many = handed.sentences("single"), handed.sentences("many")
found = {name: measure(translate, single, many) for name, translate in variants(handed).items()}

from benchmarks.peers.generate import Generator  # noqa: E402  (PyTorch's threads come last)

found["transformers"] = measure(Generator(handed).translate, single, [])
print(json.dumps(found))
