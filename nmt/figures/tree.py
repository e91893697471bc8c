"""A beam search's tree, as markup. A pick is the index of a hypothesis."""

from markupsafe import Markup

from nmt.figures.drawings import button, percent, piece
from nmt.results.insights import BeamTree

WIDE, TALL, BOX = 8.2, 2.0, 7.2  # in ems


def tree_drawing(tree: BeamTree, chosen: int) -> Markup:
    branches, rows = tree.branches, _rows(tree)
    path: set[int] = set()
    last: int | None = max(i for i, branch in enumerate(branches) if branch.hypothesis == chosen)
    while last is not None:
        path.add(last)
        last = branches[last].parent
    language, lines, boxes = tree.hypotheses[0].model.languages[1], [], []
    for index, branch in enumerate(branches):
        x, y = 1 + branch.step * WIDE, (rows[branch.hypothesis] + 0.5) * TALL
        before = 0 if branch.parent is None else rows[branches[branch.parent].hypothesis]
        start, bend = (before + 0.5) * TALL, x - (WIDE - BOX) / 2
        line = '<path d="M{:.2f} {:.2f}H{:.2f}V{:.2f}H{:.2f}" class="{}"/>'
        kind = "nz-taken" if index in path else ""
        lines.append((index in path, Markup(line).format(x - WIDE + BOX, start, bend, y, x, kind)))
        content = piece(branch.text, language) + Markup("<small>{}</small>").format(
            percent(branch.probability)
        )
        place = f"left: {x:.2f}em; top: {y:.2f}em; width: {BOX}em"
        boxes.append(button(branch.hypothesis, index in path, content, place))
    width, height = 1 + (branches[-1].step + 1) * WIDE, (max(rows.values()) + 1) * TALL
    frame = (
        '<div class="nz-tree"><div style="width: {0:.1f}em; height: {1:.1f}em">'
        '<svg viewBox="0 0 {0:.1f} {1:.1f}" aria-hidden="true">{2}</svg>{3}</div></div>'
    )
    drawn = Markup().join(line for _, line in sorted(lines))
    return Markup(frame).format(width, height, drawn, Markup().join(boxes))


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
