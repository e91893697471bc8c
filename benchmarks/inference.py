"""The Python call and the command, beside CTranslate2 and transformers on the same weights."""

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

COMMAND = [sys.executable, "-m", "nmt", "translate", MODEL]


def run(setting: Setting) -> None:
    def apart(*command: str | Path) -> Any:
        done = subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
        return json.loads(done.stdout)

    (setting.handed / "english.txt").write_text("\n".join(setting.sentences(0)[:3000]), "utf-8")
    peers = apart(setting.python("inference"), "-m", "benchmarks.peers", setting.handed)
    ours = apart(sys.executable, "-m", "benchmarks.inference", setting.handed)
    for beam in BEAMS:
        own = ours[MODEL][f"outputs {beam}"]
        for name, found in (ours | peers).items():
            figure = f"{found[f'ms {beam}']:.1f} ms"
            if name in peers:
                same = statistics.mean(
                    a == b for a, b in zip(own, found[f"outputs {beam}"], strict=True)
                )
                figure += f", {same:.0%} of outputs as ours"
            else:
                figure += f", 99th percentile of a first visit {found[f'first {beam}']:.0f} ms"
            show(f"One sentence, beam {beam}: {name}", figure)
        show(f"2,000 sentences, beam {beam}: nmt translate", f"{_rate(setting, beam):.0f} a second")
        for name, found in peers.items():
            if rate := found.get(f"rate {beam}"):
                show(f"2,000 sentences, beam {beam}: {name}", f"{rate:.0f} a second")
    text = setting.sentences()[0]
    once = partial(subprocess.run, [*COMMAND, text], capture_output=True, check=True)
    whole = statistics.median(_milliseconds(once) for _ in range(5))
    show("One sentence through nmt translate, from its start", f"{whole:.0f} ms")
    for name, milliseconds in ours[MODEL]["others"].items():
        show(f"Python: {name}", f"{milliseconds:.1f} ms")


def _rate(setting: Setting, beam: int) -> float:
    """Through a pipe, once the command has answered a first line."""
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
    """A first visit has sentences of every length."""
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

    others = _others(model, single[:8], folder) if name == MODEL else {}
    return found | measure(translate, single, []) | {"others": others}


def _others(model: Any, texts: list[str], folder: Path) -> dict[str, float]:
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
    print(json.dumps({name: _own(name, Path(sys.argv[1])) for name in catalogue()}))
