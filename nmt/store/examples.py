"""The shipped tasks' examples, and their glosses."""

from nmt.store.tasks import Examples, task_files


def examples() -> dict[str, Examples]:
    """By task."""
    return {name: task.examples for name, task in task_files().items()}


def glossary(sentence: str) -> dict[str, list[str]]:
    """Empty unless `sentence` is an example, because a gloss depends on its sentence."""
    return next((each.glossary for each in examples().values() if sentence in each.look), {})
