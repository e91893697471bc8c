"""Times Nazar's Python API and command against CTranslate2 and transformers on the same weights."""

import json
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import nmt
from benchmarks.serving import ROOT
from benchmarks.setting import MODEL, Setting, show
from benchmarks.timing import BEAMS, measure, percentile
from nmt.store.catalogue import catalogue

ROUNDS = 7
COMMAND = [sys.executable, "-m", "nmt", "translate", MODEL]


def run(setting: Setting) -> None:
    def apart(python: str, module: str, *only: str) -> Any:
        command = [python, "-m", module, str(setting.handed), *only]
        return json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)

    theirs = partial(apart, setting.python("inference"), "benchmarks.peers")
    mine = partial(apart, sys.executable, "benchmarks.inference")
    (setting.handed / "english.txt").write_text("\n".join(setting.sentences(0)[:3000]), "utf-8")
    peers, ours = theirs(), mine()
    # A machine's speed drifts, so the fastest peer and Nazar are then measured in turns.
    best, rounds = min(peers, key=lambda name: peers[name]["ms 1"]), []
    for _ in range(ROUNDS):
        rates = {f"rate {beam}": _rate(setting, beam) for beam in BEAMS}
        rounds.append((mine(MODEL)[MODEL] | rates, theirs(best)[best]))
    for found, turns in zip((ours[MODEL], peers[best]), zip(*rounds, strict=True), strict=True):
        for key in (f"{kind} {beam}" for kind in ("ms", "rate") for beam in BEAMS):
            found[key] = statistics.median(turn[key] for turn in turns)
    for beam in BEAMS:
        own = ours[MODEL][f"outputs {beam}"]
        for name, found in ({name: ours[name] for name in catalogue()} | peers).items():
            figure = f"{found[f'ms {beam}']:.1f} ms"
            if name in peers:
                same = statistics.mean(
                    a == b for a, b in zip(own, found[f"outputs {beam}"], strict=True)
                )
                figure += f", {same:.0%} of outputs as ours"
            else:
                figure += f", 99th percentile of a first visit {found[f'first {beam}']:.0f} ms"
            show(f"One sentence, beam {beam}: {name}", figure)
        for name, found in ({"nmt translate": ours[MODEL]} | peers).items():
            if rate := found.get(f"rate {beam}"):
                show(f"2,000 sentences, beam {beam}: {name}", f"{rate:.0f} a second")
    text = setting.sentences()[0]
    once = partial(subprocess.run, [*COMMAND, text], capture_output=True, check=True)
    whole = statistics.median(_milliseconds(once) for _ in range(5))
    show("One sentence through nmt translate, from its start", f"{whole:.0f} ms")
    for name, milliseconds in ours["others"].items():
        show(f"Python: {name}", f"{milliseconds:.1f} ms")


def _rate(setting: Setting, beam: int) -> float:
    """Return the command's sentences per second through a pipe, after it has answered one line."""
    command = [*COMMAND, "--beam", str(beam)]
    lines = (setting.handed / "many.txt").read_bytes()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        process.stdin.write(b"1\n")
        process.stdin.flush()
        process.stdout.readline()
        began = time.perf_counter()
        threading.Thread(target=process.stdin.write, args=(lines,)).start()
        for _ in lines.splitlines():
            process.stdout.readline()
        return len(lines.splitlines()) / (time.perf_counter() - began)


def _milliseconds(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - began)


def _own(name: str, folder: Path) -> dict[str, Any]:
    """Time one model. Its first calls, on sentences of every length, are reported separately."""
    model, arabic = nmt.load(name), name.startswith("ar")
    mixed = (folder / ("many.txt" if arabic else "english.txt")).read_text("utf-8").splitlines()
    single = (folder / "single.txt").read_text("utf-8").splitlines()
    single = single if arabic else [text for text in mixed[400:] if len(text.split()) > 8][:150]
    found = {}
    for beam in BEAMS:
        times = [_milliseconds(partial(model.translate, t, beam=beam)) for t in mixed[:200]]
        found[f"first {beam}"] = percentile(times, 0.99)

    def translate(texts: list[str], beam: int) -> list[str]:
        return [result.text for result in model.translate(texts, beam=beam)]

    return found | measure(translate, single, [])


def _others(folder: Path) -> dict[str, float]:
    model: Any = nmt.load(MODEL)
    texts = (folder / "single.txt").read_text("utf-8").splitlines()[:8]
    calls: dict[str, Callable[[Any], object]] = {
        "go_on": lambda r: model.go_on(r, 1, "then"),
        "edit": lambda r: model.edit(r.source.text, 1, 0),
        "beam_tree": lambda r: model.beam_tree(r.source.text),
        "attribute": model.attribute,
    }
    for suffix in (".png", ".svg", ".html", ".csv", ".json", ".txt"):
        calls[f"export {suffix}"] = partial(nmt.export, path=folder / f"figure{suffix}")
    results = model.translate(texts)
    return {
        n: statistics.median(_milliseconds(partial(c, r)) for r in results)
        for n, c in calls.items()
    }


if __name__ == "__main__":
    handed, only = Path(sys.argv[1]), sys.argv[2:]
    figures = {name: _own(name, handed) for name in only or catalogue()}
    print(json.dumps(figures if only else figures | {"others": _others(handed)}))
