"""Time plans, courses, paths and suggestions, on a made-up graph of the DRA-GCN paper's size.

python benchmarks/planning.py [--figures 12500 | --tiny] [--db embedded|neo4j]
"""

import csv
import random
import statistics
import tempfile
import time
from pathlib import Path

import httpx

from benchmarks.traffic import serving
from benchmarks.workbench import DANCEKG, argument_parser, command, sized, work_in, write_syllabus
from dancekg.wiring import open_services
from teach.learners import classes, practice, roster
from teach.viewer import OWNER

LEARNERS, RESULTS_EACH, REQUESTS = 30, sized(100, 2), sized(25, 2)
RESTRICTIONS = ("sore knee", "no jumps", "asthma", "sprained wrist", "bad back", "nut allergy")
ITEMS = "summary problems { message } items { name minutes load why cues watchFor resources { name } }"
PLAN = "plan(move: $move, style: $style, minutes: 45, %s) { " + ITEMS + " }"
COURSE = 'course(style: $style, to: "Gold", lessons: 12, classId: "Class") { ' + ITEMS + " }"
QUERIES = {
    "plan, any style": PLAN % "lessons: 1",
    "plan, a learner": PLAN % 'learner: "7"',
    f"plan, a class of {LEARNERS}": PLAN % 'classId: "Class"',
    "plan, a term of 12": PLAN % 'learner: "7", lessons: 12',
    f"course of 12, class of {LEARNERS}": COURSE,
    "path": 'learningPath(move: $move, style: $style, learner: "7") { name why }',
    "what next": 'learner(id: "7") { next(style: $style) { name reasons { text } } }',
    "progress chart": 'progress(classId: "Class", style: $style) { rows { nodes { cells { value } } } }',
    "record practice": 'recordPractice(learner: "7", moves: [$move], style: $style, score: 70) { id }',
}


def add_prerequisites(sheet: Path, chance: random.Random) -> None:
    """To every other style. In the rest the planner has to infer them."""
    with sheet.open(newline="") as file:
        header, *rows = csv.reader(file)
    styles = list(dict.fromkeys(row[1] for row in rows))
    earlier: dict[str, list[str]] = {style: [] for style in styles[::2]}
    for row in sorted(rows, key=lambda row: ["Bronze", "Silver", "Gold"].index(row[2])):
        before = earlier.get(row[1], [])
        row.append("; ".join(chance.sample(before, min(len(before), chance.randint(1, 2)))))
        before.append(row[0])
    with sheet.open("w", newline="") as file:
        csv.writer(file).writerows([[*header, "Prerequisites"], *rows])


def enrol(figures: list[tuple[str, str]], chance: random.Random) -> None:
    with open_services() as services:
        ids = [roster.add_learner(services, OWNER, f"L{n}", external_id=str(n)).id for n in range(LEARNERS)]
        for learner, words in zip(ids[:6], RESTRICTIONS, strict=True):
            roster.change_learner(services, OWNER, learner, restrict=[words])
        classes.add_class(services, OWNER, "Class", ids)
        for learner in ids:
            for name, style in chance.choices(figures, k=RESULTS_EACH):
                practice.record_practice(
                    services,
                    OWNER,
                    [practice.NewResult(learner, [name], chance.uniform(40, 100), style=style)],
                )


def time_queries(
    url: str, figures: list[tuple[str, str]], own: list[tuple[str, str]], chance: random.Random
) -> None:
    headers = {"Authorization": f"Bearer {command('token', 'owner').strip()}"}
    with httpx.Client(headers=headers, timeout=60, trust_env=False) as client:

        def milliseconds(field: str, among: list[tuple[str, str]]) -> float:
            move, style = chance.choice(among)
            kind = "mutation" if field.startswith("record") else "query"
            query = f"{kind} ($style: String{', $move: String!' * ('$move' in field)}) {{ {field} }}"
            started = time.perf_counter()
            answer = client.post(
                url, json={"query": query, "variables": {"move": move, "style": style}}
            ).json()
            assert "errors" not in answer, answer
            return (time.perf_counter() - started) * 1000

        print(f"{'the first plan':28} {milliseconds(QUERIES['plan, any style'], figures):6.0f} ms")
        for name, field in QUERIES.items():
            times = [milliseconds(field, figures if "any" in name else own) for _ in range(REQUESTS)]
            print(
                f"{name:28} median {statistics.median(times):5.0f} ms, worst {max(times):5.0f} ms", flush=True
            )
        command("cypher", "--write", "CREATE (:Move {name: 'Added'})")
        time.sleep(sized(3, 0))
        print(f"{'a plan 3 s after an edit':28} {milliseconds(QUERIES['plan, any style'], own):6.0f} ms")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--figures", type=int, default=sized(12_500, 300))
    parser.add_argument("--db", default="embedded")
    options = parser.parse_args()
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        work_in(folder)
        figures = write_syllabus(sheet := Path(folder) / "syllabus.csv", options.figures, chance)
        add_prerequisites(sheet, chance)
        command("db", "start", options.db)
        try:
            print(command("ingest", "syllabus", sheet), end="")
            enrol(own := figures[:200], chance)
            started = time.perf_counter()
            command("plan", own[0][0], "--style", own[0][1], "--json")
            print(f"{'dancekg plan':28} {time.perf_counter() - started:6.2f} s")
            with serving([DANCEKG, "serve", "--port", "0"]) as server:
                time_queries(server.url, figures, own, chance)
        finally:
            command("db", "stop")


if __name__ == "__main__":
    main()
