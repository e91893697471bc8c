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
    # PyTorch is imported last, so that its threads do not disturb the others.
    from benchmarks.peers.generate import Generator

    found["transformers"] = measure(Generator(handed).translate, single, [])
print(json.dumps(found))
