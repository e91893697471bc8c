"""Times Nazar and its peers in the same way. It needs only the standard library."""

import statistics
import time
from collections.abc import Callable
from typing import Any

BEAMS = (1, 4)
WARM_UP = 10


def measure(
    translate: Callable[[list[str], int], list[str]], single: list[str], many: list[str]
) -> dict[str, Any]:
    """For each beam size, measure the median milliseconds for one sentence, and the sentences per
    second for many.
    """
    found: dict[str, Any] = {}
    for beam in BEAMS:
        times, outputs = [], []
        for text in single:
            began = time.perf_counter()
            outputs += translate([text], beam)
            times.append(1000 * (time.perf_counter() - began))
        found[f"ms {beam}"], found[f"outputs {beam}"] = statistics.median(times[WARM_UP:]), outputs
        if many:
            began = time.perf_counter()
            translate(many, beam)
            found[f"rate {beam}"] = len(many) / (time.perf_counter() - began)
    return found


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]
