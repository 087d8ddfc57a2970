"""A short sequence on allowed transitions, and what it takes to dance one."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise

from teach.lessons.curriculum import Curriculum
from teach.lessons.group import Group

_BEAM = 60
# Moves that may be put in to join a figure to a growing combination, on each side.
_LONGEST_BRIDGE = 3
_LOAD_OF_EACH_LINK = 2


def sequence_load(curriculum: Curriculum, moves: Sequence[str]) -> float:
    """Its hardest move, and a little for each further one that has to be remembered."""
    hardest = max(curriculum.loads[move].score for move in moves)
    return min(hardest + _LOAD_OF_EACH_LINK * (len(set(moves)) - 1), 100)


def combination(
    group: Group, usable: Collection[str], featured: Sequence[str], stale: Collection[str] = ()
) -> list[str]:
    """Of `usable` moves, with as many `featured` ones as will join up, and above all the last of them.

    `stale` moves were in the last combination. A result of one move means that nothing joins.
    """
    curriculum = group.curriculum
    worth = dict.fromkeys(featured, 4.0) | dict.fromkeys(featured[-1:], 10.0)

    def merit(moves: tuple[str, ...]) -> float:
        different = set(moves)
        value = sum(worth.get(move, 0.6 if move in stale else 1) for move in different)
        value += 7 * (len(different) > 1) - 0.8 * (len(moves) - len(different))
        # One that leads back to its start can be danced round and round.
        value += 1.5 * (len(different) > 1 and moves[0] in curriculum.followers(moves[-1]))
        seen = sum(curriculum.followers(a)[b] > 0 for a, b in pairwise(moves))
        return value + 0.1 * seen

    beam: list[tuple[str, ...]] = [(move,) for move in featured]
    found = list(beam)
    for _ in range(group.limits.combination - 1):
        longer = {(*moves, key) for moves in beam for key in curriculum.followers(moves[-1]) if key in usable}
        longer |= {(key, *moves) for moves in beam for key in curriculum.leaders(moves[0]) if key in usable}
        beam = sorted(longer, key=lambda moves: (-merit(moves), moves))[:_BEAM]
        beam = [moves for moves in beam if group.tempo_for(sequence_load(curriculum, moves))]
        found += beam[:1]
    return list(max(found, key=merit, default=()))


def grown(
    group: Group, usable: Collection[str], start: Sequence[str], wanted: Iterable[str], longest: int
) -> list[str]:
    """`start`, with each `wanted` move that can be joined in. One that grows too long loses its beginning."""
    curriculum, moves = group.curriculum, list(start)
    kept: set[str] = set()

    def fits(sequence: Sequence[str]) -> bool:
        return len(sequence) <= longest and bool(group.tempo_for(sequence_load(curriculum, sequence)))

    for move in wanted:
        longer = moves if move in moves else _joined_in(curriculum, usable, moves, move)
        while longer and not fits(longer) and longer[0] not in (*kept, move):
            longer = longer[1:]
        if longer and fits(longer):
            moves = longer
            kept.add(move)
    return moves


def rounded_off(group: Group, usable: Collection[str], moves: list[str]) -> list[str]:
    """Begun from a figure of the first level, and led back to that, where short bridges allow."""
    curriculum, longer = group.curriculum, moves
    if curriculum.stage(curriculum.topics[moves[0]]):
        for first, between in _bridges(curriculum.leaders, usable, moves[0]).items():
            if not curriculum.stage(curriculum.topics[first]):
                longer = [first, *reversed(between), *moves]
                break
    longer = [*longer, *_bridges(curriculum.followers, usable, longer[-1]).get(longer[0], [])]
    return longer if group.tempo_for(sequence_load(curriculum, longer)) else moves


def _joined_in(curriculum: Curriculum, usable: Collection[str], moves: list[str], move: str) -> list[str]:
    """With the fewest moves added, and of those as late as it can be. Empty if it cannot be joined in."""
    ways_in, ways_out = (
        _bridges(curriculum.leaders, usable, move),
        _bridges(curriculum.followers, usable, move),
    )
    if not moves:
        return [move] if ways_in or ways_out else []
    choices = []
    for at in range(len(moves), -1, -1):
        before = ways_in.get(moves[at - 1]) if at else []
        after = ways_out.get(moves[at]) if at < len(moves) else []
        if before is not None and after is not None:
            choices.append([*moves[:at], *reversed(before), move, *after, *moves[at:]])
    # It keeps its opening where it can.
    return min(choices, key=lambda choice: (choice[0] != moves[0], len(choice)), default=[])


def _bridges(
    neighbours: Callable[[str], Iterable[str]], usable: Collection[str], start: str
) -> dict[str, list[str]]:
    """For each move within reach of `start`, the fewest that lie between."""
    found: dict[str, list[str]] = {}
    waiting: list[list[str]] = [[]]
    for way in waiting:
        for key in neighbours(way[-1] if way else start):
            if key in usable and key not in found and key != start:
                found[key] = way
                waiting += [[*way, key]] * (len(way) < _LONGEST_BRIDGE)
    return found
