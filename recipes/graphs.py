"""`python -m recipes.graphs` makes the shipped models' graphs anew, after a change to a network."""

from nmt.backends.litert.graphs import SHIPPED, Shape, made
from nmt.store.catalogue import catalogue


def shipped_shapes() -> set[Shape]:
    folders = catalogue().values()
    return {Shape(each.settings.network, len(each.source), len(each.target)) for each in folders}


if __name__ == "__main__":
    found = {shape.file: made(shape) for shape in sorted(shipped_shapes(), key=repr)}
    SHIPPED.mkdir(exist_ok=True)
    for old in SHIPPED.iterdir():
        old.unlink()
    for name, data in found.items():
        (SHIPPED / name).write_bytes(data)
