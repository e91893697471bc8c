"""`python -m recipes.graphs` remakes the shipped models' graphs."""

from nmt.backends.litert.graphs import SHIPPED, Shape, make_graphs
from nmt.isolation import isolate
from nmt.store.catalogue import catalogue


def shipped_shapes() -> set[Shape]:
    folders = catalogue().values()
    return {Shape(each.settings.network, len(each.source), len(each.target)) for each in folders}


def main() -> None:
    """Make every shipped model's graphs, and delete the outdated files."""
    isolate()
    wanted = {SHIPPED / shape.file: shape for shape in shipped_shapes()}
    SHIPPED.mkdir(exist_ok=True)
    for path, shape in sorted(wanted.items()):
        path.write_bytes(make_graphs(shape))
    for path in set(SHIPPED.iterdir()) - wanted.keys():
        path.unlink()


if __name__ == "__main__":
    main()
