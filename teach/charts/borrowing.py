"""A syllabus may list as "New York RSP" what is charted as a variant of "New York"."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kg.names import fold
from kg.read.snapshot import Snapshot
from motion.steps.chart import Role
from motion.steps.pattern import Figure, FloorPattern, Position
from motion.steps.placing.layout import heading

# The words that tell a figure's ways apart, by what each says of the steps.
_QUALIFIERS = {
    "left foot": r"(?:(?:commenc|start)\w+ (?:with|on) )?(?:lf|left foot)",
    "right foot": r"(?:(?:commenc|start)\w+ (?:with|on) )?(?:rf|right foot)",
    Position.LEFT_SIDE: r"(?:in |to )?(?:lsp|left side position)",
    Position.RIGHT_SIDE: r"(?:in |to )?(?:rsp|right side position)",
    Position.OUTSIDE_LEFT: r"left side",
    Position.OUTSIDE: r"right side",
    "leftward": r"to (?:the )?(?:l|left)",
    "rightward": r"to (?:the )?(?:r|right)",
    "forward": r"forward|fwd",
    "back": r"back(?:ward)?",
}
# The least degrees of a figure's turn, and metres of its way, by which it is named.
_TURNS, _TRAVELS = 180, 0.2


def borrowed_figures(
    graph: Snapshot, move_ids: Sequence[str], charts: Mapping[str, Figure]
) -> dict[str, Figure]:
    """For the moves with no chart: the one among `charts` whose steps bear out all that the name says."""
    lenders = [
        (move, _words(move.name), _words(" ".join((move.name, *move.aliases))))
        for move in filter(None, map(graph.catalogue.get, charts))
    ]
    borrowed = {}
    for move_id, properties in zip(move_ids, graph.properties(move_ids), strict=True):
        if move_id in charts or not (move := graph.catalogue.get(move_id)):
            continue
        words, said = _qualified(move.name)
        said |= _qualified(str(properties.get("start_foot", "")))[1]
        fitting = [
            (lender.name, each)
            for lender, named, also_named in lenders
            if named <= words <= also_named
            for each in (charts[lender.id], *charts[lender.id].variants)
            if each.pattern and said <= set(_facts(each.pattern))
        ]
        if len({name for name, _ in fitting}) == 1:
            name, figure = fitting[0]
            label = ", ".join(filter(None, (f"Charted as {name}", figure.chart.name)))
            borrowed[move_id] = replace(figure, chart=replace(figure.chart, name=label), variants=())
    return borrowed


def _qualified(name: str) -> tuple[set[str], set[str]]:
    """The figure's own words, and what the others say. Of "Spot or Switch Turn", the first is taken."""
    text, said = fold(re.sub(r"\(.*?\)|\bor \w+", "", name)), set()
    for fact, words in _QUALIFIERS.items():
        text, found = re.subn(rf"\b(?:{words})\b", "", text)
        if found:
            said.add(fact)
    return _words(text), said


def _words(name: str) -> set[str]:
    return {word.removesuffix("s") for word in fold(name).split()}


def _facts(pattern: FloorPattern) -> Iterator[str]:
    leader = pattern.tracks.get(Role.LEADER) or pattern.tracks[Role.FOLLOWER]
    first, last = leader.steps[0], leader.steps[-1]
    yield f"{leader.standing.other} foot"
    if first.position:
        yield first.position
    start = complex(leader.left.x + leader.right.x, leader.left.y + leader.right.y) / 2
    way = (complex(last.x, last.y) - start) / heading(leader.body)
    if abs(way.real) > _TRAVELS:
        yield "forward" if way.real > 0 else "back"
    # A turn is named for the leader's, or for the follower's if he makes none.
    turns = (track.steps[-1].facing - track.body for track in (leader, *pattern.tracks.values()))
    if aside := next((turn for turn in turns if abs(turn) > _TURNS), way.imag * (abs(way.imag) > _TRAVELS)):
        yield "leftward" if aside > 0 else "rightward"
