"""The `nmt` command. Each subcommand imports what it needs, so that `--help` answers at once."""

import argparse
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BufferedIOBase

import nmt
from nmt import limits
from nmt.errors import NazarError
from nmt.isolation import isolate
from nmt.paths import app_path

LONGEST_LINE = 1 << 20


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(prog="nmt", description="See what a translation model looks at.")
    commands = main.add_subparsers(required=True, metavar="COMMAND")

    def command(
        run: Callable[[argparse.Namespace], None], model: bool = False
    ) -> argparse.ArgumentParser:
        added = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        added.set_defaults(run=run)
        if model:
            added.add_argument("model", metavar="MODEL", help="a catalogue name or a model folder")
        return added

    command(app).epilog = "Other options go to Streamlit, as in: nmt app --server.port 8600"
    command(models)
    add = command(translate, model=True).add_argument
    add("text", metavar="TEXT", nargs="?", help="without it, each line of standard input")
    add("--beam", type=int, metavar="N", help="hypotheses to keep; 1 is greedy search")
    add("--temperature", type=float, default=0.0, metavar="T", help="above 0, sample")
    add("--seed", type=int, metavar="N", help="make sampling repeatable")
    add("--json", action="store_true", help="a JSON line with the words and their attention")
    add = command(align, model=True).add_argument
    add("file", metavar="FILE", help="lines of source TAB target, or - for standard input")
    return main


def app(arguments: argparse.Namespace) -> None:
    """Start the app in the browser."""
    from streamlit.web.cli import main as streamlit

    streamlit(["run", str(app_path("app.py")), *arguments.rest], prog_name="streamlit")


def models(_: argparse.Namespace) -> None:
    """List the shipped models."""
    from nmt.store.catalogue import catalogue

    for name, folder in catalogue().items():
        test, scores = next(
            (t, s) for t, s in folder.settings.scores.items() if t.startswith("test")
        )
        print(f"{name:<20} chrF {scores['chrf']:4.1f}  BLEU {scores['bleu']:4.1f}  on {test}")


def translate(arguments: argparse.Namespace) -> None:
    """Translate a text, or reply to it."""
    options = {name: getattr(arguments, name) for name in ("beam", "temperature", "seed")}
    limits.check_search(**options)
    limits.check_text(arguments.text or "")
    isolate()
    model = nmt.load(arguments.model)

    def outputs(texts: Sequence[str]) -> list[str]:
        results = model.translate(texts, **options)
        return [
            json.dumps(r.to_dict(), ensure_ascii=False) if arguments.json else r.text
            for r in results
        ]

    if arguments.text is None:
        _each_line("-", outputs)
    else:
        print(*outputs([arguments.text]))


def align(arguments: argparse.Namespace) -> None:
    """Print the i-j links between the words of each sentence pair."""
    from nmt.results.alignment import links

    isolate()
    model = nmt.load(arguments.model)

    def outputs(lines: Sequence[str]) -> list[str]:
        if any(line.strip() and "\t" not in line for line in lines):
            raise NazarError("There is no TAB between the source and the target.")
        pairs = [
            (source, target) for source, target, *_ in (f"{line}\t".split("\t") for line in lines)
        ]
        return [" ".join(f"{i}-{j}" for i, j in links(r)) for r in model.score_pairs(pairs)]

    _each_line(arguments.file, outputs)


def _each_line(path: str, outputs: Callable[[Sequence[str]], Iterable[str]]) -> None:
    """Print one line for each line of a file. A bad line stops it, after those before it."""
    done = 0

    def emit(lines: Sequence[bytes]) -> None:
        nonlocal done
        try:
            print(*outputs([line.decode("utf-8-sig") for line in lines]), sep="\n", flush=True)
            done += len(lines)
        except (NazarError, UnicodeDecodeError) as error:
            if len(lines) == 1:
                cause = error if isinstance(error, NazarError) else "Not UTF-8. Save it as UTF-8."
                raise NazarError(f"Line {done + 1}: {cause}") from error
            emit(lines[: len(lines) // 2])
            emit(lines[len(lines) // 2 :])

    with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
        for lines in _arrived_lines(file):
            emit(lines)


def _arrived_lines(file: BufferedIOBase) -> Iterator[list[bytes]]:
    """Whole lines as they arrive: many at once from a file, one at a time from a keyboard."""
    rest = b""
    while chunk := file.read1(1 << 17):
        whole, newline, rest = (rest + chunk).rpartition(b"\n")
        if newline:
            yield (whole + newline).splitlines()
        if len(rest) > LONGEST_LINE:
            raise NazarError(
                f"A line is far over the limit of {limits.MAX_CHARACTERS:,} characters."
            )
    if rest:
        yield rest.splitlines()


def main(argv: Sequence[str] | None = None) -> int:
    commands = parser()
    arguments, rest = commands.parse_known_args(argv)
    if getattr(arguments, "text", "") is None and len(rest) == 1 and not rest[0].startswith("-"):
        arguments.text = rest.pop()  # argparse misses an optional positional after an option
    if rest and arguments.run is not app:
        commands.error(f"unrecognized arguments: {' '.join(rest)}")
    arguments.rest = rest
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except (NazarError, OSError) as error:
        print(f"nmt: {error}", file=sys.stderr)
        return 1
    return 0
