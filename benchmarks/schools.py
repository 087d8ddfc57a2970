"""Reads with many schools on one server, against a single library, and the memory that a school takes.

python benchmarks/schools.py [--schools 200] [--figures 300] [--library 2000]

A third of each school's figures are the library's with other values, and the rest are her own. The single
library holds just what one school sees. Both servers get the same requests in turns, spread over all tokens.
Then the library is made five times as large, and the memory is measured again.
"""

import csv
import random
import tempfile
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import psutil

from api.access.tokens import Tokens
from benchmarks.traffic import Server, send, serving
from benchmarks.workbench import DANCEKG, argument_parser, command, sized, work_in, write_syllabus
from dancekg.wiring import open_services
from kg.ontology import MOVE
from kg.records import Entity
from teach.library.importing.uploads import ImportOptions, import_uploads
from teach.services import Services

QUERIES = {
    "entity": "query($id: ID!) { entity(id: $id) { id name level timing } }",
    "neighbours": "query($id: ID!) { neighbours(id: $id) { nodes { relation entity { id name level } } } }",
    "search": "query($name: String!) { search(text: $name) { score entity { id name } } }",
    "style list": "query($style: String) { entities(style: $style) { totalCount nodes { name } } }",
    "recommendations": "query($id: String!) { recommendations(move: $id) { name score why } }",
    "plan": "query($id: String!) { plan(move: $id, minutes: 45) { items { name minutes } } }",
}
REQUESTS_A_SCHOOL = 4
ROUNDS = sized(3, 1)


@dataclass
class Side:
    home: Path
    # Each token, with the figures that it asks about.
    callers: list[tuple[str, list[tuple[str, str]]]]


def write_school(
    path: Path, library: list[tuple[str, str]], count: int, seed: object
) -> list[tuple[str, str]]:
    chance = random.Random(seed)
    figures = write_syllabus(path, count - count // 3, chance)
    style = chance.choice(library)[1]
    shared = sorted(library, key=lambda figure: figure[1] != style)[: count // 3]
    with path.open("a", newline="") as file:
        for name, style in shared:
            followers = chance.sample([other for other, its in shared if its == style], 2)
            csv.writer(file).writerow([name, style, "Gold", "SQQ", "; ".join(followers)])
    return figures + shared


def load(services: Services, path: Path) -> None:
    assert not import_uploads(services, [path], services.school or "owner", ImportOptions()).rejected


def stop_database(side: Side) -> None:
    work_in(side.home)
    command("db", "stop")


def build(
    folder: Path, databases: ExitStack, schools: int, figures: int, library_size: int
) -> tuple[Side, Side]:
    library = write_syllabus(folder / "library.csv", library_size, random.Random("library"))
    sheets = [folder / f"school-{number}.csv" for number in range(schools)]
    held = [write_school(sheet, library, figures, number) for number, sheet in enumerate(sheets)]
    single, many = Side(folder / "single", []), Side(folder / "many", [])
    for side in (single, many):
        work_in(side.home)
        command("db", "start")
        databases.callback(stop_database, side)
        with open_services() as services:
            load(services, folder / "library.csv")
            if side is single:
                load(services, sheets[0])
            for number, sheet in enumerate(sheets):
                caller, secret = Tokens(services.state).create(f"school {number}", "teacher")
                if side is many:
                    load(services.for_school(caller.account), sheet)
                own = held[number if side is many else 0]
                side.callers.append((secret, random.Random(number).sample(own, REQUESTS_A_SCHOOL)))
    return single, many


def serve(side: Side, servers: ExitStack) -> Server:
    work_in(side.home)
    return servers.enter_context(serving([DANCEKG, "serve", "--port", 0]))


def ask(server: Server, callers: list[tuple[str, list[tuple[str, str]]]], query: str) -> Counter[str]:
    """The seconds that it took, by the clock and on the server's processor."""
    process, spent = psutil.Process(server.pid), Counter[str]()
    before = sum(process.cpu_times()[:2])
    for token, figures in callers:
        asked = [
            {"id": Entity(MOVE, name, style).key, "name": name, "style": style} for name, style in figures
        ]
        spent["clock"] += send(server.url, [token], query, asked, 1).seconds
    spent["processor"] = sum(process.cpu_times()[:2]) - before
    return spent


def megabytes_a_school(server: Server, side: Side) -> float:
    """The first school also makes the server import its code and index the library, so it is left out."""
    sizes = []
    for callers in (side.callers[:1], side.callers[1:]):
        for query in QUERIES.values():
            ask(server, callers, query)
        sizes.append(psutil.Process(server.pid).memory_info().rss / 2**20)
    return (sizes[1] - sizes[0]) / (len(side.callers) - 1)


def compare(single: Side, many: Side, library_size: int) -> None:
    with ExitStack() as servers:
        running = [(serve(side, servers), side) for side in (single, many)]
        empty, full = (megabytes_a_school(*each) for each in running)
        print(f"library of {library_size:,}: {full:.2f} MB a school, {empty:.2f} MB a school with nothing")
        requests = ROUNDS * len(many.callers) * REQUESTS_A_SCHOOL
        for name, query in QUERIES.items():
            spent = [Counter[str](), Counter[str]()]
            for _ in range(ROUNDS):
                for total, (server, side) in zip(spent, running, strict=True):
                    total += ask(server, side.callers, query)
            for measure in ("clock", "processor"):
                one, all_schools = (1000 * total[measure] / requests for total in spent)
                ratio = f"{all_schools / one:.2f} times" if one else ""
                print(f"{name:16}{measure:10} single {one:6.2f} ms, schools {all_schools:6.2f} ms  {ratio}")


def with_larger_library(many: Side, library_size: int) -> None:
    work_in(many.home)
    write_syllabus(more := many.home.parent / "more.csv", 4 * library_size, random.Random("more"))
    with open_services() as services, ExitStack() as servers:
        load(services, more)
        megabytes = megabytes_a_school(serve(many, servers), many)
        print(f"library of {5 * library_size:,}: {megabytes:.2f} MB a school")


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--schools", type=int, default=sized(200, 3))
    parser.add_argument("--figures", type=int, default=sized(300, 30))
    parser.add_argument("--library", type=int, default=sized(2000, 100))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as databases:
        sides = build(Path(scratch), databases, options.schools, options.figures, options.library)
        compare(*sides, options.library)
        with_larger_library(sides[1], options.library)
