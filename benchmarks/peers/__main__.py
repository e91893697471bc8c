"""usage: python -m benchmarks.peers FOLDER [PEER]. Prints the times and outputs as JSON."""

import json
import sys

from benchmarks.peers.ctranslate import variants
from benchmarks.peers.handed import Handed
from benchmarks.timing import measure

handed, only = Handed(sys.argv[1]), sys.argv[2:]
single, many = handed.sentences("single"), handed.sentences("many")
callers = variants(handed)
found = {name: measure(callers[name], single, many) for name in only or callers}
if not only:
    from benchmarks.peers.generate import Generator  # PyTorch's threads come last

    found["transformers"] = measure(Generator(handed).translate, single, [])
print(json.dumps(found))
