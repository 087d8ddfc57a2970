"""What a course has to teach, in the order in which to teach it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from kg.levels import is_within, level_height
from kg.names import fold
from kg.sentences import listed
from runtime.errors import NotFoundError
from teach.lessons.curriculum import Curriculum, Origin, Topic, with_prerequisites
from teach.lessons.plan import Course
from teach.safety.demands import Demand

# Fewer figures of her own are additions to the starter's, and no syllabus.
_FEWEST_OF_A_SYLLABUS = 4
# So many rows are seldom in alphabetical order by chance.
_SHORTEST_ALPHABET = 5
# What styles call the step that all the others start from.
_BASICS = {"basic", "basico", "guapea", "caminata", "box"}


def figures_in_order(curriculum: Curriculum, style: str | None) -> list[Topic]:
    """The teacher's own syllabus, if she has one for this style, by level and then in its own order."""
    figures = curriculum.figures(style)
    own = [topic for topic in figures if topic.origin is Origin.SCHOOL]
    with_starter = [topic for topic in figures if topic.origin is not Origin.ELSEWHERE]
    chosen = own if len(own) >= _FEWEST_OF_A_SYLLABUS else with_starter or figures
    return [
        topic
        for run in _runs(sorted(chosen, key=lambda t: (t.place, t.name)))
        for topic in _ordered(curriculum, run, chosen)
    ]


def is_basic(topic: Topic) -> bool:
    return not _BASICS.isdisjoint(fold(topic.name).split())


def _runs(figures: Sequence[Topic]) -> Iterator[list[Topic]]:
    """Stretches of one level that follow the alphabet."""
    run: list[Topic] = []
    for topic in figures:
        # As files, "Dame Dos.md" comes before "Dame.md".
        name = fold(topic.name)
        if run and (topic.place[:2] != run[-1].place[:2] or name < fold(run[-1].name)[: len(name)]):
            yield run
            run = []
        run.append(topic)
    yield run


def _ordered(curriculum: Curriculum, run: list[Topic], among: Sequence[Topic]) -> list[Topic]:
    """The alphabet is no teaching order. There, basics come first, then what most figures are built on."""
    if len(run) < _SHORTEST_ALPHABET and all(topic.row for topic in run):
        return run
    uses = Counter(need for topic in among for need in curriculum.needs(topic.id))

    def merit(topic: Topic) -> tuple[bool, int, int, int]:
        return (
            not is_basic(topic),
            -uses[topic.id],
            len(curriculum.needs(topic.id)),
            len(fold(topic.name).split()),
        )

    return sorted(run, key=merit)


def goals_of(curriculum: Curriculum, course: Course) -> list[Topic]:
    if course.figures:
        named = [curriculum.topics[key] for key in dict.fromkeys(course.figures) if key in curriculum.topics]
        return sorted(named, key=lambda topic: topic.place)
    figures = figures_in_order(curriculum, course.style)
    if fold(course.shape or "") == "wedding":
        figures = _for_a_first_dance(curriculum, figures, course.to)
    return figures if course.to is None else _up_to(figures, course.to)


def _for_a_first_dance(curriculum: Curriculum, figures: list[Topic], level: str | None) -> list[Topic]:
    """The first level unless another is named, and nothing that is a risk in a long dress."""

    def is_steady(topic: Topic) -> bool:
        demands = topic.demands.known
        spins_in_hold = Demand.SPINS in demands and Demand.RAISED_ARMS not in demands
        return not spins_in_hold and Demand.FLOOR_WORK not in demands

    chosen = [
        topic
        for topic in figures
        if level or not curriculum.stage(topic)
        if all(
            is_steady(curriculum.topics[k]) for k in with_prerequisites(curriculum.prerequisites, [topic.id])
        )
    ]
    return chosen or figures


def require_goals(curriculum: Curriculum, course: Course) -> list[Topic]:
    if goals := goals_of(curriculum, course):
        return goals
    name = curriculum.style_names.get(course.style, "The style")
    if levels := list(dict.fromkeys(t.level for t in figures_in_order(curriculum, course.style) if t.level)):
        raise NotFoundError(
            f"{name} has no figure at or below {course.to!r}.", f"Its levels: {', '.join(levels)}."
        )
    if curriculum.figures(course.style):
        raise NotFoundError(
            f"The figures of {name} have no levels.", "Leave the level out, to teach them all."
        )
    within = [
        curriculum.style_names[key]
        for key, parents in curriculum.style_parents.items()
        if course.style in parents and curriculum.figure_ids.get(key)
    ]
    advice = f"Choose one of its styles: {listed(sorted(within), 12)}." if within else "Import its syllabus."
    raise NotFoundError(f"{name} has no figures of its own.", advice)


def _up_to(figures: Sequence[Topic], level: str) -> list[Topic]:
    if level_height(level) is not None:
        return [topic for topic in figures if is_within(topic.level, level)]
    # A school's own level, such as Purple, takes in those that stand before it in the syllabus.
    levels = list(dict.fromkeys(fold(topic.level or "") for topic in figures))
    reached = levels[: levels.index(fold(level)) + 1] if fold(level) in levels else []
    return [topic for topic in figures if fold(topic.level or "") in reached]
