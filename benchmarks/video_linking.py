"""Recall and precision of video-to-figure links: python benchmarks/video_linking.py [DATA_FOLDER]

The ballroom syllabus and then the labelled videos go through the command line into an empty graph, and
the links are read back from it. video_linking/labels.tsv maps each of Rainier Dance's labels to the figures
that it can mean. video_linking/audit.tsv holds a verdict on each link. Both tables are model-labelled.
"""

import csv
import hashlib
import json
import os
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.workbench import argument_parser, command, work_in
from ingest.youtube.addresses import video_id_in
from ingest.youtube.video import ID_PREFIX

TABLES = Path(__file__).with_suffix("")
LINKS = """
    MATCH (video:Resource {kind: 'video'})-[link:TEACHES|RELATED_TO]->(move:Move)
    RETURN video.id AS video, type(link) AS relation, move.id AS move
"""
PURPOSES = "MATCH (video:Resource {kind: 'video'}) RETURN video.purpose AS purpose"

Pair = tuple[str, str]


def halves(videos: Path) -> dict[str, set[str]]:
    """A video is for tuning if the SHA-256 of its address starts with an even byte."""
    ids: dict[str, set[str]] = {"tuning": set(), "report": set()}
    for video in json.loads(videos.read_bytes()):
        odd = hashlib.sha256(video["url"].encode()).digest()[0] % 2
        ids["report" if odd else "tuning"].add(str(video_id_in(video["url"])))
    return ids | {"report": ids["report"] - ids["tuning"]}


@contextmanager
def empty_graph() -> Iterator[Callable[..., Any]]:
    """The command line, on a workspace of its own."""
    with tempfile.TemporaryDirectory() as home:
        work_in(home)
        command("db", "start")
        try:
            yield lambda *arguments: json.loads(command(*arguments, "--json"))
        finally:
            command("db", "stop")


def ballroom(data: Path) -> dict[str, dict[str, str]]:
    videos = data / "youtube" / "ballroom-labelled.json"
    with empty_graph() as dancekg:
        dancekg("ingest", "syllabus", data / "syllabi" / "ballroom.csv")
        dancekg("ingest", "youtube", videos)
        links = {
            (row["video"].removeprefix(ID_PREFIX), row["move"]): row["relation"]
            for row in dancekg("cypher", LINKS)
        }
    return {half: score(links, ids) for half, ids in halves(videos).items()}


def tango(data: Path) -> dict[str, object]:
    """Another dance and other channels, nearly all performances, against the starter curriculum."""
    seconds = {}
    with empty_graph() as dancekg:
        dancekg("ingest", "starter")
        for run in ("first", "unchanged"):
            started = time.perf_counter()
            dancekg("ingest", "youtube", data / "youtube" / "tango-videos.csv")
            seconds[run] = round(time.perf_counter() - started, 2)
        links = Counter(
            f"{row['relation']} {row['move'].partition('/')[0]}" for row in dancekg("cypher", LINKS)
        )
        purposes = Counter(row["purpose"] for row in dancekg("cypher", PURPOSES))
    return {"seconds": seconds, "purposes": purposes, "links": links}


def table(name: str) -> list[dict[str, str]]:
    with (TABLES / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def share(part: int, whole: int) -> str:
    return f"{part / whole:.3f} ({part} of {whole})" if whole else "none"


def score(links: dict[Pair, str], videos: set[str]) -> dict[str, str]:
    """A label is found if any figure that it can mean is linked. A link with no verdict counts as wrong."""
    labels = {
        (row["video"], row["figures"])
        for row in table("labels.tsv")
        if row["video"] in videos and row["figures"]
    }
    found = [{links.get((video, figure)) for figure in figures.split()} - {None} for video, figures in labels]
    verdicts = {(row["video"], row["figure"]): row["verdict"] for row in table("audit.tsv")}
    judged = [verdicts.get(pair) for pair in links if pair[0] in videos]
    return {
        "videos": str(len(videos)),
        "recall": share(sum(map(bool, found)), len(labels)),
        "recall, TEACHES alone": share(sum("TEACHES" in relations for relations in found), len(labels)),
        "precision": share(judged.count("named") + judged.count("either side"), len(judged)),
        "of those, the text names no side": str(judged.count("either side")),
        "links without a verdict": str(judged.count(None)),
    }


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "data", nargs="?", type=Path, default=Path(os.environ.get("DANCEKG_TEST_DATA", "../shared/data"))
    )
    data = parser.parse_args().data
    print(json.dumps(ballroom(data) | {"tango": tango(data)}, indent=2))


if __name__ == "__main__":
    main()
