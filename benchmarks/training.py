"""Training speed beside two peers, and memory against corpus size. See docs/performance.md.

usage: python -m benchmarks.training ARA_TXT PEERS_PYTHON

Each measurement has a process of its own, and they run one after another.
"""

import resource
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from benchmarks.joeynmt_peer import joeynmt_speed
from nmt.corpora.order import Inputs, create_run
from nmt.corpora.readers import Corpus
from nmt.isolation import isolate
from nmt.store.presets import PRESETS
from nmt.store.runs import TRAIN_FILE, Run
from nmt.training.batches import Examples
from nmt.training.prepare import prepare

STEPS = {"classic-bahdanau": 25, "transformer": 60}
TUTORIAL_STEPS = 3


def prepared(corpus: Path, preset: str, folder: Path) -> Run:
    run = create_run(folder, Inputs(Corpus((str(corpus),), swap=True)), preset, PRESETS[preset])
    prepare(run, iter)
    return run


def examples(run: Run) -> Examples:
    return Examples(run.pairs(TRAIN_FILE), run.source, run.target, run.recipe().preset.training)


def ours(run: Run) -> float:
    """Real target tokens a second, over the steps after the first."""
    from nmt.networks.build import build_network
    from nmt.training.learner import Learner

    data, steps = examples(run), STEPS[run.recipe().preset_name]
    network = build_network(run.settings.network, len(run.source), len(run.target))
    times: list[float] = []

    def go_on() -> bool:
        times.append(time.perf_counter())
        return len(times) <= steps

    Learner(network, data.settings, xla=False).learn(data.stream(0), go_on)
    tokens = sum(int((batch["target"] > 0).sum()) for batch in islice(data.stream(1), steps))
    return tokens / (times[-1] - times[0])


def tutorial(run: Run) -> float:
    from benchmarks.tutorial_loop import tutorial_speed

    return tutorial_speed(run, TUTORIAL_STEPS)


def memory(run: Run) -> float:
    """Peak megabytes of preparing and encoding the corpus and planning an epoch."""
    prepare(run, iter)
    examples(run)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )


def apart(measure: str, run: Run) -> float:
    command = [sys.executable, "-m", "benchmarks.training", measure, str(run.path)]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)


def main(corpus: Path, peers: str, scratch: Path) -> None:
    run = prepared(corpus, "classic-bahdanau", scratch / "recurrent")
    rows = [("classic-bahdanau", apart("ours", run), "tutorial loop", apart("tutorial", run))]
    run = prepared(corpus, "transformer", scratch / "transformer")
    rows.append(
        (
            "transformer",
            apart("ours", run),
            "JoeyNMT",
            joeynmt_speed(run, peers, STEPS["transformer"]),
        )
    )
    for name, speed, peer, theirs in rows:
        print(
            f"{name}: {speed:.0f} tokens/s; {peer}: {theirs:.0f}; {speed / theirs:.1f}×", flush=True
        )

    text = corpus.read_text("utf-8")
    for copies in (2, 20):
        with (scratch / "copies.txt").open("w", encoding="utf-8") as file:
            file.writelines([text] * copies)
        inputs = Inputs(Corpus((str(scratch / "copies.txt"),), swap=True))
        run = create_run(scratch / f"x{copies}", inputs, "memory", PRESETS["classic-bahdanau"])
        peak = apart("memory", run)
        print(f"{run.recipe().pairs:,} pairs: {peak:.0f} MB before TensorFlow", flush=True)


if __name__ == "__main__":
    first, second = sys.argv[1:]
    if measure := {"ours": ours, "tutorial": tutorial, "memory": memory}.get(first):
        isolate(training=True)
        print(measure(Run(Path(second))))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            main(Path(first), second, Path(scratch))
