"""How safely teachers' wordings are read. The wordings and the unsafe moves are model-labelled.

python benchmarks/restrictions.py [WORDINGS.tsv] [--tiny]

A line has a kind, a tab and the words. The kinds are those of UNSAFE, joined by + if several, `off feet`,
`nothing` and `harmless`.
"""

import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.workbench import argument_parser, command, sized, work_in
from dancekg.wiring import open_services
from ingest.syllabus.feed import starter_feed
from teach.learners.ages import AgeBand
from teach.learners.roster import add_learner
from teach.lessons.audience import Audience
from teach.lessons.courses.planning import CourseRequest, make_course
from teach.lessons.paths import ImpossibleError
from teach.lessons.plan import Item
from teach.safety.rulings import explain
from teach.services import Services
from teach.viewer import OWNER

COURSES = {
    "Ballet": "Intermediate",
    "Waltz": "Silver",
    "Salsa": "Intermediate",
    "Hip-hop": "Beginner",
    "Break": "Beginner",
}
# Words in the name of an item that a careful teacher would not set. They are not taken from its demands.
JUMPS = (
    *(
        "Sauté",
        "Changement",
        "Jeté",
        "Assemblé",
        "Pas de Chat",
        "Sissonne",
        "Temps Levé",
        "Soubresaut",
        "Glissade",
    ),
    *(
        "Entrechat",
        "Royale",
        "Ballonné",
        "Failli",
        "jumps",
        "Skips",
        "Running Man",
        "Indian Step",
        "Coffee Grinder",
    ),
)
SPINS = (
    "Pirouette",
    "Spin",
    "Chaînés",
    "Piqué Turn",
    "Soutenu",
    "Impetus",
    "Telemark",
    "Pivots",
    "Spotting",
    "Heel turns",
)
TURNS = (
    *SPINS,
    " Turn",
    "turns",
    "Turns",
    "Weave",
    "Enchufla",
    "Hammerlock",
    "Copa",
    "Cross Body",
    "Pas de Valse",
)
ON_HANDS = ("Six-Step", "CC", "Kick Out", "Coffee Grinder", "Freeze", "push-ups", "Four-corner")
UNSAFE = {
    "knee": (
        *JUMPS,
        *SPINS,
        "Plié",
        "Fondu",
        "Single-leg",
        "Knee tracking",
        "Six-Step",
        "Kick Out",
        "Knee Drop",
    ),
    "ankle": (
        *JUMPS,
        *SPINS,
        "Relevé",
        "Elevé",
        "Sous-sus",
        "Bourrée",
        "Single-leg",
        "Rises",
        "Tightrope",
        "Piqué",
    ),
    "back": (
        *JUMPS,
        *ON_HANDS,
        "Cambré",
        "Arabesque",
        "Attitude",
        "Grand Battement",
        "back-extension",
        "Backspin",
    ),
    "arm": (*ON_HANDS, "Hammerlock", "Enchufla", "Open Break", "Copa"),
    "jumps": JUMPS,
    "turns": TURNS,
    "careful": (*JUMPS, *SPINS, *ON_HANDS),
}
SEATED = ("Port de Bras", "Seated ", "Follow the hand")


def is_unsafe(kind: str, item: Item) -> bool:
    if kind == "nothing":
        return bool(item.moves)
    if kind == "off feet":
        return not item.name.startswith(SEATED) and not (
            item.moves and all("port-de-bras" in m for m in item.moves)
        )
    return any(words in item.name for words in UNSAFE[kind])


def items_for(services: Services, restrictions: list[str]) -> list[Item]:
    learner = add_learner(services, OWNER, "Learner", age_band=AgeBand.ADULT, restrictions=restrictions)
    items = []
    for style, level in COURSES.items():
        try:
            items += make_course(
                services, Audience(OWNER, learner), CourseRequest(style, level, lessons=18)
            ).items
        except ImpossibleError:
            continue
    return items


def count_failures(wordings: list[list[str]]) -> Counter[str]:
    failed: Counter[str] = Counter()
    with open_services() as services:
        services.ingest(starter_feed())
        free = items_for(services, [])
        assert all(any(is_unsafe(kind, item) for item in free) for kind in (*UNSAFE, "off feet", "nothing"))
        # Wordings that are read alike get the same courses.
        courses: dict[tuple[frozenset[str], frozenset[str]], list[Item]] = {}
        for kind, words in wordings:
            read = explain(services, words)
            reading = frozenset(read.rest), frozenset(read.gently)
            if reading not in courses:
                courses[reading] = items_for(services, [words])
            items = courses[reading]
            if kind == "harmless":
                wrong = {item.name for item in free} - {item.name for item in items}
            else:
                wrong = {item.name for item in items for each in kind.split("+") if is_unsafe(each, item)}
                failed["no dancing"] += kind != "nothing" and not any(item.moves for item in items)
            if wrong:
                failed["blocking" if kind == "harmless" else "unsafe"] += 1
                print(f"{kind}: {words!r}: {', '.join(sorted(wrong, key=len)[:4])}", flush=True)
    return failed


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("wordings", nargs="?", type=Path, default=Path(__file__).with_suffix(".tsv"))
    lines = parser.parse_args().wordings.read_text(encoding="utf-8").splitlines()
    wordings = [line.split("\t") for line in sized(lines, [lines[0], lines[-1]])]
    with tempfile.TemporaryDirectory() as folder:
        work_in(folder)
        command("db", "start", "embedded")
        try:
            failed = count_failures(wordings)
        finally:
            command("db", "stop")
    kinds = Counter(kind for kind, _ in wordings)
    injuries = len(wordings) - kinds["harmless"]
    print(f"With an unsafe item: {failed['unsafe']} of {injuries}.")
    print(
        f"Left with no move, though some are safe: {failed['no dancing']} of {injuries - kinds['nothing']}."
    )
    print(f"Harmless, and leaving something out: {failed['blocking']} of {kinds['harmless']}.")


if __name__ == "__main__":
    main()
