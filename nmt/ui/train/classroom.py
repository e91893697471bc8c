"""What a class's visitors may ask of the machine."""

from pathlib import Path

from nmt.errors import NazarError
from nmt.store.runs import saved_runs
from nmt.ui.visitor import is_local

RUNS_EACH, RUNS_AT_ONCE, MOST_PAIRS = 5, 4, 30_000


def check_turn(home: Path) -> None:
    """Every started run holds TensorFlow in memory, even while it waits for the device."""
    if is_local():
        return
    going = [r for each in home.parent.glob("*") for r in saved_runs(each).values() if r.is_alive()]
    if any(run.path.is_relative_to(home) for run in going):
        raise NazarError("One of your runs is still going. Wait for it, or stop it.")
    if len(going) >= RUNS_AT_ONCE:
        raise NazarError(
            f"{RUNS_AT_ONCE} runs are going, which is the limit. Try again in a minute."
        )


def check_new_run(home: Path, pairs: int) -> None:
    if is_local():
        return
    if len(saved_runs(home)) >= RUNS_EACH:
        raise NazarError(f"You have {RUNS_EACH} runs, which is the limit here. Delete one.")
    if pairs > MOST_PAIRS:
        raise NazarError(f"The limit here is {MOST_PAIRS:,} pairs, and this has {pairs:,}.")
    check_turn(home)
