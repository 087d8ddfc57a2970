"""On random curricula. The rules are checked here from the curriculum itself, not by the planner's checker."""

import random
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from itertools import pairwise

import networkx as nx
import pytest

from teach.learners.ages import LIMITS, AgeBand
from teach.learners.mastery import Mastery, Standing
from teach.learners.records import OpenFault
from teach.lessons.checking import checked
from teach.lessons.courses.scheduling import write_course
from teach.lessons.courses.syllabus import goals_of
from teach.lessons.courses.terms import write_lessons
from teach.lessons.curriculum import Fault, Ground, Kind, Load, Topic
from teach.lessons.group import Dancer, Group
from teach.lessons.paths import ImpossibleError, path_through, path_to
from teach.lessons.plan import Course, Draft, DraftItem, ProblemKind, Section
from teach.lessons.shapes.shape import shipped_names, shipped_shape
from teach.lessons.suggestions import Action, suggest, within_reach
from teach.safety.moves import Demands
from teach.safety.restriction import Restriction, Rules
from tests.teach.lessons.curricula import curriculum_of

NOW = datetime(2026, 5, 1, tzinfo=UTC)
LEVELS = [
    ["Newcomer", "Bronze", "Silver", "Gold"],
    ["Grade 1", "Grade 2", "Grade 10"],
    [None],
    ["Red", None, "Gold"],
]
PARTS = ["Wrists", "Chest", "Core"]
WORDS = ["Whisk", "Back", "Open", "Lock", "Wing", "Weave"]
SEEDS = range(1500)


def random_curriculum(chance):
    """Prerequisites form no cycle, but may cross styles and run against the levels."""
    levels, density = chance.choice(LEVELS), chance.choice([0, 0, 0.05, 0.2])
    faults = [Fault(f"fault:{n}", f"Fault {n}") for n in range(4)]
    topics = {}
    for n in range(chance.randint(1, 40)):
        topics[f"move:{n}"] = Topic(
            f"move:{n}",
            " ".join(chance.sample(WORDS, chance.randint(1, 3))),
            chance.choices(list(Kind), [8, 2, 0.5])[0] if n else Kind.FIGURE,
            chance.choices(["style:a", "style:b", None], [8, 1, 1])[0],
            chance.choice(levels),
            supervision=chance.random() < 0.08,
            skills={"skill:x": "Balance"} if chance.random() < 0.5 else {},
            body_parts=(parts := tuple(part for part in PARTS if chance.random() < 0.1)),
            demands=Demands(strains=frozenset(parts)),
            faults=tuple(chance.sample(faults, chance.randint(0, 2))),
        )
    ids = list(topics)
    drills = [key for key in ids if topics[key].kind is Kind.DRILL]
    return curriculum_of(
        topics,
        {key: Load(round(chance.triangular(0, 100, 35), 1)) for key in ids},
        {
            key: {need: "prepares for" for need in ids[:at] if chance.random() < density}
            for at, key in enumerate(ids)
        },
        {key: dict.fromkeys(chance.sample(ids, chance.randint(0, min(4, len(ids)))), 0) for key in ids},
        {
            key: chance.sample(drills, min(2, len(drills)))
            for key in ("skill:x", *(fault.id for fault in faults[:3]))
        },
    )


def random_dancer(chance, curriculum, name):
    band, share = chance.choice(list(AgeBand)), chance.choice([0, 0.2, 0.7])
    return Dancer(
        name,
        band,
        chance.choice([LIMITS[band].ceiling, chance.uniform(20, 100)]),
        [
            Rules(Restriction(part, gently=(part,)), curriculum.anatomy)
            for part in PARTS
            if chance.random() < 0.2
        ],
        frozenset(key for key in curriculum.topics if chance.random() < 0.3),
        {
            key: Mastery(50, chance.choices(list(Standing), [1, 5, 2])[0], NOW, 1)
            for key in curriculum.topics
            if chance.random() < share
        },
        [
            OpenFault(id=f"fault:{n}", name=f"Fault {n}", move="move:0", move_name="Whisk", seen_at=NOW)
            for n in range(4)
            if chance.random() < 0.15
        ],
    )


def random_request(seed):
    chance = random.Random(seed)
    curriculum = random_curriculum(chance)
    dancers = [random_dancer(chance, curriculum, f"Dancer {n}") for n in range(chance.choice([1, 1, 3]))]
    ceiling = min(dancer.ceiling for dancer in dancers)
    group = Group(curriculum, dancers, ceiling, teacher_present=chance.random() < 0.8)
    target = chance.choice(list(curriculum.topics.values()))
    return (
        group,
        target,
        chance.choice([10, 11, 20, 30, 45, 60, chance.randint(10, 240)]),
        chance.choice([1, 1, 2, 6]),
    )


def planned(group, target, minutes, lessons):
    return checked(
        group,
        Draft(target.id, minutes, write_lessons(group, shipped_shape("general"), target, minutes, lessons)),
    )


@pytest.fixture(scope="module")
def outcomes():
    found = []
    for seed in SEEDS:
        group, target, minutes, lessons = random_request(seed)
        try:
            found.append((group, target, planned(group, target, minutes, lessons)))
        except ImpossibleError as error:
            found.append((group, target, error))
    return found


@pytest.fixture(scope="module")
def plans(outcomes):
    made = [(group, plan) for group, _, plan in outcomes if not isinstance(plan, ImpossibleError)]
    assert len(made) > len(SEEDS) / 2
    return made


def known_to(dancer, curriculum, standings=(Standing.KNOWN,)):
    """On record, or behind a move that is known and with no record of its own."""
    unrecorded = nx.DiGraph(
        (key, need)
        for key, needs in curriculum.prerequisites.items()
        for need in needs
        if need not in dancer.mastery
    )
    sure = {key for key, each in dancer.mastery.items() if each.standing is Standing.KNOWN}
    implied = {need for key in sure & set(unrecorded) for need in nx.descendants(unrecorded, key)}
    return implied | {key for key, each in dancer.mastery.items() if each.standing in standings}


def is_restricted(dancer, topic):
    return any(restriction.text in topic.body_parts for restriction in dancer.restrictions)


def test_nobody_meets_a_move_before_its_prerequisites(plans):
    taught = 0
    for group, plan in plans:
        for dancer in group.dancers:
            ready = known_to(dancer, group.curriculum)
            learned = known_to(dancer, group.curriculum, (Standing.KNOWN, Standing.FADING))
            for item in plan.items:
                for move in item.moves:
                    if move not in ready | learned:
                        assert item.section is not Section.COMBINATION
                        assert set(group.curriculum.needs(move)) <= ready
                        taught += bool(group.curriculum.needs(move))
                    ready.add(move)
    assert taught > 200


def test_every_lesson_takes_exactly_its_minutes_and_has_its_parts_in_order(plans):
    order = [section for section in Section if section is not Section.BREAK]
    for _, plan in plans:
        for lesson in range(1, plan.lessons + 1):
            items = [item for item in plan.items if item.lesson == lesson]
            assert sum(item.minutes for item in items) == plan.minutes
            assert min(item.minutes for item in items) >= 1
            sections = [item.section for item in items if item.section is not Section.BREAK]
            assert sections == sorted(sections, key=order.index)
            assert {Section.WARM_UP, Section.COMBINATION, Section.COOL_DOWN} <= set(sections)


def test_no_item_is_above_anyones_ceiling_or_below_its_moves_at_their_tempo(plans):
    slowed = 0
    for group, plan in plans:
        for item in plan.items:
            assert all(item.load <= dancer.ceiling for dancer in group.dancers)
            hardest = max((group.curriculum.loads[move].score for move in item.moves), default=0)
            assert item.tempo >= 50 and item.load >= hardest * (100 + item.tempo) / 200 - 0.051
            slowed += item.tempo < 100
    assert slowed > 100


def test_combinations_use_allowed_transitions(plans):
    steps = [(group, pair) for group, plan in plans for item in plan.items for pair in pairwise(item.moves)]
    assert len(steps) > 500
    assert all(after in group.curriculum.transitions[before] for group, (before, after) in steps)


def test_restrictions_and_approvals_hold(plans):
    seen = Counter()
    for group, plan in plans:
        for item in (item for item in plan.items if item.moves):
            topics = [group.curriculum.topics[move] for move in item.moves]
            barred = [
                dancer.name for dancer in group.dancers if any(is_restricted(dancer, each) for each in topics)
            ]
            assert item.sits_out == barred
            assert not any(all(is_restricted(dancer, each) for dancer in group.dancers) for each in topics)
            waiting = {
                each.id
                for each in topics
                for dancer in group.dancers
                if each.supervision and each.id not in dancer.approved and not is_restricted(dancer, each)
            }
            assert set(item.needs_approval) == waiting
            assert group.teacher_present or not waiting
            seen.update(barred=len(barred), waiting=len(waiting))
        assert {problem.kind for problem in plan.problems} <= {ProblemKind.APPROVAL}
    assert min(seen.values()) > 10


def test_a_term_of_the_stated_length_reaches_the_target_and_a_shorter_one_does_not(plans):
    far = [(group, plan) for group, plan in plans if plan.lessons_needed > 1]
    assert len(far) > 50
    for group, plan in far:
        target, needed = group.curriculum.topics[plan.target], plan.lessons_needed
        assert planned(group, target, plan.minutes, needed).reaches_target
        short = planned(group, target, plan.minutes, needed - 1)
        assert not short.reaches_target and f"takes {needed} lessons" in short.summary


def test_a_path_holds_only_what_is_needed_and_marks_what_is_inferred(outcomes):
    for group, target, outcome in outcomes:
        if not isinstance(outcome, ImpossibleError) and (path := path_to(group, target)):
            ids = [step.topic.id for step in path]
            assert ids[-1] == target.id and len(set(ids)) == len(ids)
            for at, step in enumerate(path[:-1]):
                stated = any(step.topic.id in group.curriculum.needs(later) for later in ids[at:])
                assert stated or step.ground is Ground.INFERRED
                assert not all(
                    step.topic.id in known_to(dancer, group.curriculum) for dancer in group.dancers
                )


def test_a_refusal_names_a_real_obstacle_on_the_stated_path(outcomes):
    refusals = [each for each in outcomes if isinstance(each[2], ImpossibleError)]
    assert len(refusals) > 50
    for group, target, error in refusals:
        needs = nx.DiGraph({key: list(own) for key, own in group.curriculum.prerequisites.items()})
        named = [
            topic
            for topic in map(group.curriculum.topics.get, {target.id, *nx.descendants(needs, target.id)})
            if topic.name in error.cause
        ]
        assert error.fix and any(
            ("restriction" in error.cause and all(is_restricted(dancer, topic) for dancer in group.dancers))
            or (
                "ceiling" in error.cause
                and group.curriculum.loads[topic.id].score * 0.75 > group.ceiling - 0.1
            )
            or ("approval" in error.cause and topic.supervision and not group.teacher_present)
            for topic in named
        )


@pytest.mark.parametrize("length", [1, 2, 3, 2000])
def test_a_cycle_is_named(length):
    topics = {str(n): Topic(str(n), f"Move {n}") for n in range(length + 1)}
    needs = {str(n): {str(n % length + 1): "prepares for"} for n in range(length + 1)}
    group = Group(curriculum_of(topics, dict.fromkeys(topics, Load(30)), needs), [Dancer()], 75)
    with pytest.raises(ImpossibleError, match=r"Move 0 run in a circle: Move 1 needs .*Move 1\.") as raised:
        write_lessons(group, shipped_shape("general"), topics["0"], 45, 1)
    assert len(str(raised.value)) < 400


def test_an_open_fault_is_drilled_in_the_first_lesson(plans):
    faulty = [
        plan
        for group, plan in plans
        if any(dancer.faults for dancer in group.dancers)
        and (
            len(group.dancers) == 1
            or len({group.curriculum.topics[key].style for key in (plan.target, "move:0")}) == 1
        )
    ]
    assert len(faulty) > 50
    assert all(
        any(item.lesson == 1 and item.why.startswith("It mends") for item in plan.items) for plan in faulty
    )


def test_the_checker_notices_a_prerequisite_that_is_taken_out(plans):
    noticed = 0
    for group, plan in plans:
        new = [item.moves[0] for item in plan.items if item.section is Section.NEW]
        new = set(new) - group.known - group.fading
        for need in {need for move in new for need in group.curriculum.needs(move)} - group.known:
            left = [replace(item, moves=[move for move in item.moves if move != need]) for item in plan.items]
            drafted = [DraftItem(item.section, item.minutes, "", item.moves, item.lesson) for item in left]
            problems = checked(group, Draft(plan.target, plan.minutes, drafted)).problems
            noticed += 1
            assert ProblemKind.PREREQUISITE in {problem.kind for problem in problems}
    assert noticed > 100


def test_what_is_suggested_can_be_learned_now(outcomes):
    for group, _, _ in outcomes:
        one, curriculum = replace(group, dancers=group.dancers[:1]), group.curriculum
        learned = known_to(one.dancers[0], curriculum, (Standing.KNOWN, Standing.FADING))
        for each in suggest(one, ["style:a"], within_reach(one, ["style:a"]), {}):
            assert each.reasons and 0 <= each.score <= 1
            assert not is_restricted(one.dancers[0], curriculum.topics[each.id])
            if each.action in (Action.LEARN, Action.CONTINUE):
                assert each.id not in learned and set(curriculum.needs(each.id)) <= learned


def test_a_course_in_any_shape_breaks_no_rule():
    taught = 0
    for seed in range(400):
        group, target, minutes, lessons = random_request(seed)
        course = Course(target.style or "")
        goals = goals_of(group.curriculum, course)
        if not goals or not path_through(group, goals):
            continue
        shape = shipped_shape(shipped_names()[seed % len(shipped_names())])
        items = write_course(group, shape, goals, minutes, lessons)
        plan = checked(group, Draft(goals[-1].id, minutes, items, course=course))
        assert (plan.lessons, plan.problems) == (lessons, []), seed
        new = [item.moves[0] for item in plan.items if item.section is Section.NEW and not item.is_drill]
        assert len(set(new)) == len(new) and group.known.isdisjoint(new)
        taught += len(new)
    assert taught > 400
