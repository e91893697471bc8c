"""A beam search's tree, as markup. A pick is the index of a hypothesis."""

from markupsafe import Markup

from nmt.figures.drawings import button, percent, piece
from nmt.results.insights import BeamTree

TALL = 2  # a row's height in ems; the gap between two steps is 1


def tree_drawing(tree: BeamTree, chosen: int) -> Markup:
    """A grid, so that the browser makes each step's column as wide as its longest token."""
    branches, rows = tree.branches, _rows(tree)
    path: set[int] = set()
    last: int | None = max(i for i, branch in enumerate(branches) if branch.hypothesis == chosen)
    while last is not None:
        path.add(last)
        last = branches[last].parent
    language, boxes = tree.hypotheses[0].model.languages[1], []
    lines: dict[int, list[tuple[bool, Markup]]] = {}  # those in the gap before each step
    for index, branch in enumerate(branches):
        row, taken = rows[branch.hypothesis], index in path
        before = 0 if branch.parent is None else rows[branches[branch.parent].hypothesis]
        line = Markup('<path d="M0 {}H0.5V{}H1" class="{}"/>').format(
            (before + 0.5) * TALL, (row + 0.5) * TALL, "nz-taken" if taken else ""
        )
        lines.setdefault(branch.step, []).append((taken, line))
        content = piece(branch.text, language) + Markup("<small>{}</small>").format(
            percent(branch.probability)
        )
        place = f"grid-area: {row + 1} / {2 * branch.step + 2}"
        boxes.append(button(branch.hypothesis, taken, content, place))
    count = max(rows.values()) + 1
    gap = '<svg viewBox="0 0 1 {}" style="grid-column: {}" aria-hidden="true">{}</svg>'
    gaps = (
        Markup(gap).format(count * TALL, 2 * step + 1, Markup().join(s for _, s in sorted(drawn)))
        for step, drawn in lines.items()
    )
    frame = '<div class="nz-tree" style="grid-template-rows: repeat({}, {}em)">{}</div>'
    return Markup(frame).format(count, TALL, Markup().join([*gaps, *boxes]))


def _rows(tree: BeamTree) -> dict[int, int]:
    """Each hypothesis's row: the first under its parent's in which no line would cross another."""
    branches = tree.branches
    own: dict[int, list[int]] = {}
    for index, branch in enumerate(branches):
        own.setdefault(branch.hypothesis, []).append(index)
    children: dict[int | None, list[int]] = {}
    for hypothesis, (first, *_) in own.items():
        parent = branches[first].parent
        children.setdefault(None if parent is None else branches[parent].hypothesis, []).append(
            hypothesis
        )
    rows: dict[int, int] = {}
    depth = [0] * (branches[-1].step + 1)  # the first free row at each step

    def place(parent: int | None) -> None:
        """Later forks first, so that earlier ones pass under them."""
        for each in sorted(children.get(parent, []), key=lambda h: (-branches[own[h][0]].step, h)):
            steps = [branches[index].step for index in own[each]]
            rows[each] = max(depth[step] for step in steps)
            for step in steps:
                depth[step] = rows[each] + 1
            place(each)

    place(None)
    return rows
