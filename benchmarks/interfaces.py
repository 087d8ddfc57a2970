"""Time the syllabus features through the command line and GraphQL, on a made-up syllabus of any size.

python benchmarks/interfaces.py [--figures 12000] [--db embedded|neo4j] [--train]
"""

import argparse
import csv
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import httpx

DANCEKG = str(Path(sys.executable).with_name("dancekg"))
FIGURES_A_STYLE = 100
REQUESTS = 500
QUERIES = {
    "entity": "query($name: String, $style: String) { entity(name: $name, style: $style) { id timing } }",
    "neighbours": """query($name: String, $style: String) {
        entity(name: $name, style: $style) { neighbours { nodes { relation entity { name } } } } }""",
    "search": "query($typo: String!) { search(text: $typo) { entity { name } } }",
    "recommendations": """query($name: String!, $style: String) {
        recommendations(move: $name, style: $style) { name why } }""",
}


def write_syllabus(path: Path, count: int, chance: random.Random) -> list[tuple[str, str]]:
    """At 12,500 figures, this is the size of the DRA-GCN paper's graph."""
    syllables = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiou"]
    words = sorted({"".join(chance.choices(syllables, k=3)).title() for _ in range(3000)})
    figures = []
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Figure", "Dance", "Level", "Timing", "Followed by"])
        for style in chance.sample(words, max(count // FIGURES_A_STYLE, 1)):
            names = sorted({" ".join(chance.sample(words, 2)) for _ in range(FIGURES_A_STYLE)})
            for name in names:
                level = chance.choice(["Bronze", "Silver", "Gold"])
                followers = chance.sample(names, 3 + (chance.random() < 0.26))
                writer.writerow([name, style, level, "123", "; ".join(followers)])
                figures.append((name, style))
    return figures


def command(*arguments: object) -> str:
    return subprocess.run([DANCEKG, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def time_commands(sheet: Path, figure: tuple[str, str], train: bool) -> None:
    commands: dict[str, list[object]] = {
        "--help": ["--help"],
        "ingest syllabus": ["ingest", "syllabus", sheet],
        "ingest syllabus, unchanged": ["ingest", "syllabus", sheet],
        **({"train": ["train"]} if train else {}),
        "search": ["search", figure[0]],
        "recommend": ["recommend", figure[0], "--style", figure[1]],
        "doctor": ["doctor"],
    }
    for name, arguments in commands.items():
        print(f"{name:28} {timed(lambda arguments=arguments: command(*arguments)):6.2f} s", flush=True)


def time_queries(figures: list[tuple[str, str]], chance: random.Random) -> None:
    headers = {"Authorization": f"Bearer {command('token', 'owner').strip()}"}
    with subprocess.Popen([DANCEKG, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
            with httpx.Client(headers=headers, timeout=60, trust_env=False) as client:

                def ask(query: str) -> None:
                    name, style = chance.choice(figures)
                    variables = {"name": name, "style": style, "typo": name[:3] + name[4:]}
                    answer = client.post(url, json={"query": query, "variables": variables}).json()
                    assert "errors" not in answer, answer

                for name, query in QUERIES.items():
                    ask(query)
                    times = [timed(lambda query=query: ask(query)) * 1000 for _ in range(REQUESTS)]
                    cuts = statistics.quantiles(times, n=100)
                    print(f"GraphQL {name:20} median {cuts[49]:5.1f} ms, p99 {cuts[98]:6.1f} ms", flush=True)
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--figures", type=int, default=12_000)
    parser.add_argument("--db", default="embedded")
    parser.add_argument("--train", action="store_true")
    options = parser.parse_args()
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("NEO4J_URI", None)
        os.environ["DANCEKG_HOME"] = folder
        sheet = Path(folder) / "syllabus.csv"
        figures = write_syllabus(sheet, options.figures, chance)
        command("db", "start", options.db)
        try:
            time_commands(sheet, figures[0], options.train)
            time_queries(figures, chance)
        finally:
            command("db", "stop")


if __name__ == "__main__":
    main()
