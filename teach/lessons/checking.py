"""A draft, written by the planner or edited by a teacher, with its loads, its cues and what it breaks."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, starmap

from kg.sentences import listed
from teach.lessons.courses.outlook import outlook_of
from teach.lessons.curriculum import Ground, Kind, Topic
from teach.lessons.group import Dancer, Group, load_at
from teach.lessons.items.combinations import sequence_load
from teach.lessons.plan import Draft, DraftItem, Item, Plan, Problem, ProblemKind, Section
from teach.safety.demands import Demand
from teach.safety.moves import demands_of_activity
from teach.safety.restriction import Rules

# The load of an item that has no move. None is above the lowest ceiling.
_PLAIN_LOADS = {Section.WARM_UP: 10, Section.BREAK: 0, Section.COOL_DOWN: 5}
_OTHER_PLAIN_LOAD = 15
_RESOURCES_AN_ITEM = 3


def checked(group: Group, draft: Draft) -> Plan:
    topics = group.curriculum.topics
    items: list[Item] = []
    problems: list[Problem] = []
    ready, done = set(group.known), draft.course.done if draft.course else 0
    for at, drafted in enumerate(sorted(draft.items, key=lambda item: item.lesson)):
        moves = [topics[key] for key in drafted.moves if key in topics]
        item = _described(group, drafted, moves)
        items.append(item)
        found = dict.fromkeys(_problems(group, item, moves, ready))
        # A lesson that has been taught cannot be put right.
        if item.lesson > done:
            problems += [Problem(kind, message, item.lesson, at) for kind, message in found]
    lessons = max((item.lesson for item in items), default=1)
    problems += _wrong_minutes(items, lessons, draft.minutes)

    target = topics.get(draft.target)
    outlook = outlook_of(group, draft, lessons)
    return Plan(
        title=draft.title or outlook.title,
        summary=outlook.summary,
        target=draft.target,
        target_name=target.name if target else draft.target,
        minutes=draft.minutes,
        lessons=lessons,
        lessons_needed=outlook.lessons_needed,
        reaches_target=outlook.reaches_target,
        ceiling=group.ceiling,
        peak_load=max((item.load for item in items), default=0),
        items=items,
        problems=sorted(problems, key=lambda problem: problem.lesson),
        notes=[*_notes(group, items), *outlook.notes],
        max_load=draft.max_load,
        knows=draft.knows,
        approved=draft.approved,
        age_band=draft.age_band,
        course=draft.course,
    )


def _described(group: Group, item: DraftItem, moves: Sequence[Topic]) -> Item:
    curriculum, different = group.curriculum, list({move.id: move for move in moves}.values())
    plain = _PLAIN_LOADS.get(item.section, _OTHER_PLAIN_LOAD)
    load = sequence_load(curriculum, [move.id for move in moves]) if moves else plain
    tempo = group.tempo_for(load) or 100
    single = moves[0] if len(different) == 1 and item.section is not Section.COMBINATION else None
    name = item.name or " → ".join(move.name for move in moves) or item.section.heading
    sitting_out = [dancer for dancer in group.restricted if _restriction_on(dancer, item, different)]
    return Item(
        **vars(replace(item, name=name, part=item.part or item.section.heading)),
        load=load_at(load, tempo),
        load_is_estimate=not moves or any(curriculum.loads[move.id].estimated for move in moves),
        is_drill=bool(single and single.kind is Kind.DRILL),
        tempo=tempo,
        timing=" | ".join(move.timing or "" for move in moves)
        if all(m.timing for m in moves) and moves
        else None,
        description=textwrap.shorten(single.description, 500) if single and single.description else None,
        cues=[
            cue if len(different) == 1 else f"{move.name}: {cue}" for move in different for cue in move.cues
        ],
        watch_for=[": ".join(filter(None, (each.name, each.cue))) for each in single.faults]
        if single
        else [
            *filter(None, starmap(curriculum.join_note, dict.fromkeys(pairwise(move.id for move in moves))))
        ],
        resources=[
            each for move in different for each in move.resources[: _RESOURCES_AN_ITEM if single else 1]
        ],
        needs_approval=[move.id for move in different if group.awaits_approval(move)],
        sits_out=[dancer.name for dancer in sitting_out if dancer.name],
        goes_gently=[
            dancer.name
            for dancer in group.restricted
            if dancer.name and not any(dancer is each for each in sitting_out)
            if any(each.asks_care_in(move.demands) for each in dancer.restrictions for move in different)
        ],
    )


def _restriction_on(dancer: Dancer, item: DraftItem, moves: Sequence[Topic]) -> Rules | None:
    if item.section is Section.BREAK and not moves:
        return None
    if not moves:
        return dancer.forbidding(demands_of_activity(item.name, item.note))
    return next(filter(None, map(dancer.restriction_on, moves)), None)


def _problems(
    group: Group, item: Item, moves: Sequence[Topic], ready: set[str]
) -> Iterator[tuple[ProblemKind, str]]:
    """What the item breaks. Its moves are then added to `ready`."""
    curriculum = group.curriculum
    for key in item.moves:
        if key not in curriculum.topics:
            yield ProblemKind.MISSING_MOVE, f"{key} is no longer in the graph. Remove or replace the item."
    for move in moves:
        if move.id not in ready and move.id not in group.fading:
            missing = [curriculum.topics[key].name for key in curriculum.needs(move.id) if key not in ready]
            if missing:
                yield ProblemKind.PREREQUISITE, f"{move.name} needs {listed(missing)} first."
            elif item.section is Section.COMBINATION:
                yield ProblemKind.PREREQUISITE, f"{move.name} is danced here before it is taught."
        if item.section is not Section.COMBINATION:
            ready.add(move.id)
        if ruled_out := group.ruled_out(move):
            yield ProblemKind.RESTRICTION, ruled_out[0]
        if group.awaits_approval(move):
            yield ProblemKind.APPROVAL, f"{move.name} is {move.hazard}, and needs the teacher's approval."
    if not moves and all(_restriction_on(dancer, item, moves) for dancer in group.dancers):
        yield ProblemKind.RESTRICTION, f"{item.name} is ruled out by a restriction."
    for before, after in pairwise(moves):
        if after.id not in curriculum.followers(before.id):
            yield ProblemKind.TRANSITION, f"No syllabus allows {after.name} after {before.name}."
    if item.load > group.ceiling:
        above = f"{item.name} has a load of {item.load:.0f}, above the ceiling of {group.ceiling:.0f}"
        yield ProblemKind.LOAD, f"{above} even at half tempo."


def _wrong_minutes(items: Sequence[Item], lessons: int, minutes: int) -> Iterator[Problem]:
    totals: Counter[int] = Counter()
    for item in items:
        totals[item.lesson] += item.minutes
    for lesson in range(1, lessons + 1):
        if over := totals[lesson] - minutes:
            subject = f"Lesson {lesson}" if lessons > 1 else "The lesson"
            message = (
                f"{subject} takes {totals[lesson]} minutes, {abs(over)} {'over' if over > 0 else 'short of'}"
            )
            yield Problem(ProblemKind.MINUTES, f"{message} its {minutes}.", lesson)


def _notes(group: Group, items: Sequence[Item]) -> Iterator[str]:
    topics = group.curriculum.topics
    moves = [
        topics[key] for key in dict.fromkeys(key for item in items for key in item.moves) if key in topics
    ]
    if not group.known and not group.fading:
        if group.dancers[0].name is None:
            yield "It is for a newcomer. Name a student, a class or the level they know, to start further on."
        else:
            whole = " to the whole class" * (len(group.dancers) > 1)
            yield f"It starts from the beginning, because no move is on record as known{whole}."
    if any(item.ground is Ground.INFERRED for item in items):
        yield (
            "Items marked as inferred are not stated prerequisites. "
            "They were chosen from the syllabus's levels, transitions and names."
        )
    for dancer in group.restricted:
        for rules in dancer.restrictions:
            if rules.restriction.rest or rules.restriction.gently:
                yield " ".join(_restriction_notes(dancer, rules, moves))


def _restriction_notes(dancer: Dancer, rules: Rules, moves: Sequence[Topic]) -> Iterator[str]:
    yield f"{dancer.name}: “{rules.text}”." if dancer.name else f"“{rules.text}”."
    yield rules.summary
    allowed = [move for move in moves if not dancer.restriction_on(move)]
    if Demand.STANDING in rules.demands and allowed:
        yield f"To be done seated: {listed([move.name for move in allowed], len(allowed))}."
    if allowed and len(allowed) < len(moves):
        yield "What they sit out, they also leave out of games and free dancing."
    if unknown := [
        move.name for move in moves if move not in allowed and not dancer.forbidding(move.demands)
    ]:
        yield f"Too little is known of {listed(unknown)}: sitting out, until you approve each."
    if guessed := [move.name for move in allowed if move.demands.guessed and rules.rules_out]:
        yield f"Judged only by the style's other figures, so check: {listed(guessed)}."
