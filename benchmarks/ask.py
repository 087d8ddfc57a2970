"""How often `ask` has a right entity among its first three, beside name search and the encoder alone.

    python benchmarks/ask.py [QUESTIONS.tsv]   on the starter curriculum and the shortest book
    python benchmarks/ask.py --speed           first and warm answers, on a graph of the paper's size

A line of the file is a question, a tab, and the ids that are right, with spaces between and * as a wildcard.
A question without ids is not about dance, and should get no answer.
"""

import argparse
import csv
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path

from benchmarks.workbench import work_in, write_syllabus
from dancekg.wiring import open_services
from ingest.syllabus.feed import starter_feed
from runtime.text_encoder import encode_texts
from teach.answers.ask.answering import ask
from teach.answers.ask.index import Index
from teach.library.importing.feeds import ingest_feeds
from teach.library.importing.file_kinds import FileKind, kind_of
from teach.library.importing.readers import ReadOptions, feeds_of
from teach.services import Services

DATA = Path(os.environ.get("DANCEKG_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
# Below this cosine, the encoder alone gives no answer.
ENCODER_THRESHOLD = 0.4

Questions = list[tuple[str, list[str]]]


def read_questions(path: Path) -> Questions:
    lines = [it for it in path.read_text(encoding="utf-8").splitlines() if it.strip() and it[0] != "#"]
    return [(question, ids.split()) for question, _, ids in (line.partition("\t") for line in lines)]


def bring_in(services: Services, path: Path) -> None:
    kind = FileKind.NOTES if path.is_dir() else kind_of(path)
    ingest_feeds(services, feeds_of(services, kind, [path], ReadOptions()))


def compare(services: Services, questions: Questions, show_misses: bool) -> None:
    def by_encoder(question: str) -> list[str]:
        [vector] = encode_texts([question], services.workspace, keep=False)
        matches = Index.of(services).matches([], vector, 3, lambda entry: True)
        return [it.entry.id for it in matches if it.meaning >= ENCODER_THRESHOLD]

    methods: dict[str, Callable[[str], list[str]]] = {
        "ask": lambda question: [it.id for it in ask(services, question).entries],
        "name search alone": lambda question: [
            it.id for it, _ in services.catalogue().search(question[:300], 3)
        ],
        "encoder alone": by_encoder,
    }
    for name, method in methods.items():
        right: dict[bool, list[bool]] = {True: [], False: []}
        for question, ids in questions:
            found = method(question)[:3]
            right[bool(ids)].append(any(fnmatch(it, id) for it in found for id in ids) if ids else not found)
            if show_misses and name == "ask" and not right[bool(ids)][-1]:
                print(f"  {question} -> {', '.join(found) or 'nothing'}")
        print(
            f"{name}: {sum(right[True])} of {len(right[True])} right in the first three; "
            f"{sum(right[False])} of {len(right[False])} not on dance get no answer"
        )


def time_answers(services: Services, questions: Questions, figures: int, folder: Path) -> None:
    """Each made-up figure has a description of its own, from the starter's words."""
    chance = random.Random(0)
    words = " ".join(services.graph().values("description").values()).split()
    write_syllabus(sheet := folder / "syllabus.csv", figures, chance)
    with sheet.open(newline="") as file:
        header, *rows = csv.reader(file)
    with sheet.open("w", newline="") as file:
        described = ([*row, " ".join(chance.choices(words, k=15))] for row in rows)
        csv.writer(file).writerows([[*header, "Description"], *described])
    bring_in(services, sheet)
    print(f"{len(services.catalogue()):,} entities")
    questions = [("my student keeps looking down", []), *chance.sample(questions, len(questions))]
    first, early = timed_answers(services, questions, "from an empty cache")
    _, late = timed_answers(services, questions, "again")
    encoding = [at for at, milliseconds in enumerate(first) if milliseconds > 500]
    print(
        f"The first answer took {first[0] / 1000:.1f} s. {len(encoding)} took over 0.5 s, with a median of "
        f"{statistics.median(first[at] for at in encoding) / 1000:.1f} s. Of those, "
        f"{sum(early[at] == late[at] for at in encoding)} had the same first entity as they had again."
    )


def timed_answers(services: Services, questions: Questions, title: str) -> tuple[list[float], list[object]]:
    """Each answer's milliseconds, and its first entity."""
    times, firsts = [], []
    for question, _ in questions:
        started = time.perf_counter()
        firsts.append(ask(services, question).entries[:1])
        times.append(1000 * (time.perf_counter() - started))
    slowest = statistics.quantiles(times, n=20)[-1]
    print(f"{title}: median {statistics.median(times):.0f} ms, 95th percentile {slowest:.0f} ms")
    return times, firsts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("questions", nargs="?", type=Path, default=Path(__file__).with_name("questions.tsv"))
    parser.add_argument("--sources", type=Path, nargs="*", help="sheets, notes or books beside the starter")
    parser.add_argument("--misses", action="store_true", help="print what `ask` gets wrong")
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--tiny", action="store_true", help="every tenth question, on the starter alone")
    options = parser.parse_args()
    questions = read_questions(options.questions)[:: 10 if options.tiny else 1]
    sources = DATA.glob("books/37443*/*.htm") if options.sources is None else options.sources
    with tempfile.TemporaryDirectory() as home:
        work_in(home)
        os.environ["DANCEKG_LINGER_SECONDS"] = "0"
        with open_services() as services:
            services.ingest(starter_feed())
            if options.speed:
                time_answers(services, questions, 100 if options.tiny else 12_500, Path(home))
                return
            for path in () if options.tiny else sources:
                bring_in(services, path)
            compare(services, questions, options.misses)


if __name__ == "__main__":
    main()
