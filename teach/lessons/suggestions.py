"""What a student could learn next. Each reason says whether it is known, inferred or predicted."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

from kg.sentences import listed
from teach.lessons.curriculum import Ground, Topic
from teach.lessons.group import Group
from teach.lessons.paths import is_ready


class Action(StrEnum):
    MEND = "mend"
    REVIEW = "review"
    CONTINUE = "continue"
    LEARN = "learn"


@dataclass(frozen=True)
class Reason:
    text: str
    ground: Ground = Ground.KNOWN


@dataclass(frozen=True)
class Suggestion:
    id: str
    name: str
    style: str | None
    level: str | None
    action: Action
    score: float
    load: float
    load_is_estimate: bool
    needs_approval: bool
    reasons: list[Reason]


# For a move: the known move that the model expects it to follow, and the chance of that.
Predicted = Mapping[str, tuple[str, float]]
_MOST_REVIEWS = 3


def within_reach(group: Group, styles: Collection[str | None]) -> list[Topic]:
    """The figures of these styles that are not learned, and need nothing else first."""
    curriculum, learned = group.curriculum, group.known | group.fading
    return [
        topic
        for style in styles
        for topic in curriculum.figures(style)
        if topic.id not in learned and is_ready(curriculum, topic, learned) and not group.obstacle(topic)
    ]


def suggest(
    group: Group, styles: Collection[str | None], reachable: list[Topic], predicted: Predicted
) -> list[Suggestion]:
    """The best first, for a group of one. A prediction orders what is within reach, and adds nothing."""
    curriculum, dancer = group.curriculum, group.dancers[0]
    found: dict[str, Suggestion] = {}

    def add(topic: Topic, action: Action, score: float, reasons: list[Reason]) -> None:
        if topic.id not in found and topic.style in styles and not group.obstacle(topic):
            load, waits = curriculum.loads[topic.id], group.awaits_approval(topic)
            if waits:
                reasons.append(Reason(f"It is {topic.hazard}, and needs the teacher's approval."))
            style, score = (
                curriculum.style_names.get(topic.style or ""),
                round(score * (0.7 if waits else 1), 3),
            )
            found[topic.id] = Suggestion(
                topic.id,
                topic.name,
                style,
                topic.level,
                action,
                score,
                load.score,
                load.estimated,
                waits,
                reasons,
            )

    for move in dict.fromkeys(fault.move for fault in dancer.faults if fault.move in curriculum.topics):
        reasons = []
        for fault in (fault for fault in dancer.faults if fault.move == move):
            drills = [curriculum.topics[key] for key in curriculum.drills.get(fault.id, ())]
            drill = next((each.name for each in drills if group.suits_all(each)), None)
            drill = drill or (None if dancer.is_restricted else fault.drill)
            seen = f"“{fault.name}” was seen on {fault.day}."
            reasons.append(Reason(f"{seen} The drill “{drill}” mends it." if drill else seen))
        add(curriculum.topics[move], Action.MEND, 1, reasons)
    for move in sorted(group.fading, key=lambda key: (dancer.mastery[key].value, key)):
        if sum(each.action is Action.REVIEW for each in found.values()) < _MOST_REVIEWS:
            faded = f"Mastery has faded to {dancer.mastery[move].value:.0f} of 100."
            add(curriculum.topics[move], Action.REVIEW, 0.85, [Reason(faded)])
    for topic in reachable:
        merits = list(_merits(group, topic, predicted))
        action = Action.CONTINUE if topic.id in dancer.mastery else Action.LEARN
        add(topic, action, sum(merit for merit, _ in merits), [reason for _, reason in merits])
    return sorted(found.values(), key=lambda each: (-each.score, each.name))


def _merits(group: Group, topic: Topic, predicted: Predicted) -> Iterator[tuple[float, Reason]]:
    """The shares of a score of at most 1, each with its reason."""
    curriculum, learned = group.curriculum, group.known | group.fading

    def names(ids: Collection[str]) -> str:
        return listed([curriculum.topics[key].name for key in ids], 3)

    if mastery := group.dancers[0].mastery.get(topic.id):
        yield 0.25, Reason(f"It is begun: mastery is {mastery.value:.0f} of 100.")
    stage = curriculum.stage(topic)
    # Lower levels are finished first, and a figure with no level may be of any.
    in_order = 0.1 if topic.height is None else 0.3 / (1 + stage)
    if needs := curriculum.needs(topic.id):
        yield in_order + 0.03, Reason(f"What it needs is learned: {names(needs)}.")
    elif stage:
        yield in_order, Reason(f"Enough is learned to start on {topic.level} figures.", Ground.INFERRED)
    else:
        yield in_order, Reason("The syllabus asks for nothing before it.")
    if leaders := [key for key in curriculum.leaders(topic.id) if key in learned]:
        yield 0.16 * len(leaders) / (len(leaders) + 1), Reason(f"It may follow {names(leaders)}.")
    if followers := [key for key in curriculum.followers(topic.id) if key in learned]:
        yield 0.06, Reason(f"It leads into {names(followers)}.")
    if unlocked := [key for key in curriculum.unlocks(topic.id) if key not in learned]:
        yield 0.08 * len(unlocked) / (len(unlocked) + 1), Reason(f"It prepares for {names(unlocked)}.")
    if topic.id in predicted:
        after, chance = predicted[topic.id]
        guess = f"The model expects it to follow {names([after])} ({chance:.0%}), which no syllabus says."
        yield 0.06 * chance, Reason(guess, Ground.PREDICTED)
    load = curriculum.loads[topic.id]
    tempo = group.tempo_for(load.score)
    fits = "is under" if tempo == 100 else f"needs {tempo}% tempo to stay under"
    estimated = "estimated " * load.estimated
    words = f"Its {estimated}load of {load.score:.0f} {fits} the ceiling of {group.ceiling:.0f}."
    yield (
        0.06 * max(1 - load.score / group.ceiling, 0),
        Reason(words, Ground.INFERRED if load.estimated else Ground.KNOWN),
    )
