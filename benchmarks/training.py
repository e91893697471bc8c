"""Training speed beside two peers, and memory against corpus size.

Each measurement has a process of its own, and they run one after another.
"""

import os
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

import psutil

from benchmarks.joeynmt_peer import joeynmt_speed
from benchmarks.setting import Setting, show
from nmt.corpora.readers import Corpus
from nmt.isolation import isolate
from nmt.store.presets import PRESETS
from nmt.store.runs import TRAIN_FILE, Run
from nmt.training.batches import EncodedCorpus, encode
from nmt.training.order import Inputs, create_run
from nmt.training.prepare import prepare

STEPS = {"classic-bahdanau": 25, "transformer": 60}
TUTORIAL_STEPS = 3


def prepared(corpus: Path, preset: str, folder: Path) -> Run:
    run = create_run(folder, Inputs(Corpus((str(corpus),), swap=True)), preset, PRESETS[preset])
    prepare(run, iter)
    return run


def examples(run: Run) -> EncodedCorpus:
    return EncodedCorpus(
        encode(run.pairs(TRAIN_FILE), run.source, run.target), run.recipe().preset.training
    )


def ours(run: Run) -> float:
    """Return the target tokens per second, without padding, over the steps after the first."""
    from nmt.networks.build import build_network
    from nmt.training.learner import Learner

    data, steps = examples(run), STEPS[run.recipe().preset_name]
    network = build_network(run.settings.network, len(run.source), len(run.target))
    times: list[float] = []

    def go_on() -> bool:
        times.append(time.perf_counter())
        return len(times) <= steps

    Learner(network, data.settings, data.steps_per_epoch, xla=False).learn(data.stream(0), go_on)
    tokens = sum(int((batch["target"] > 0).sum()) for batch in islice(data.stream(1), steps))
    return tokens / (times[-1] - times[0])


def tutorial(run: Run) -> float:
    from benchmarks.tutorial_loop import tutorial_speed

    return tutorial_speed(run, TUTORIAL_STEPS)


def memory(run: Run) -> float:
    """Return the megabytes that the process holds once the corpus is prepared and encoded."""
    prepare(run, iter)
    _held = examples(run)
    return psutil.Process().memory_info().rss / 1e6


def apart(measure: str, run: Run) -> float:
    command = [sys.executable, "-m", "benchmarks.training", measure, str(run.path)]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)


def run(setting: Setting) -> None:
    corpus, scratch = setting.corpus, setting.scratch
    recurrent = prepared(corpus, "classic-bahdanau", scratch / "recurrent")
    transformer = prepared(corpus, "transformer", scratch / "transformer")
    speeds = {
        "classic-bahdanau": apart("ours", recurrent),
        "classic-bahdanau as a tutorial loop": apart("tutorial", recurrent),
        "transformer": apart("ours", transformer),
        "JoeyNMT": joeynmt_speed(transformer, setting.python("joeynmt"), STEPS["transformer"]),
    }
    for name, speed in speeds.items():
        show(f"Training: {name}", f"{speed:.0f} target tokens a second")

    text = "".join(f"{source}\t{target}\n" for source, target in Corpus((str(corpus),)).pairs())
    for copies in (2, 20):
        with (scratch / "copies.txt").open("w", encoding="utf-8") as file:
            file.writelines([text] * copies)
        inputs = Inputs(Corpus((str(scratch / "copies.txt"),), swap=True))
        copied = create_run(scratch / f"x{copies}", inputs, "memory", PRESETS["classic-bahdanau"])
        held = apart("memory", copied)
        show(f"Memory for {copied.recipe().pairs:,} pairs, before TensorFlow", f"{held:.0f} MB")


if __name__ == "__main__":
    # The tutorial's loop is faster with TensorFlow's default than with Nazar's.
    if sys.argv[1] == "tutorial":
        os.environ["TF_NUM_INTEROP_THREADS"] = "0"
    isolate(training=True)
    measure = {"ours": ours, "tutorial": tutorial, "memory": memory}[sys.argv[1]]
    print(measure(Run(Path(sys.argv[2]))))
