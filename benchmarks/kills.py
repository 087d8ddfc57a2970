"""Kill the server, the database and ingests at random while all of them write, and look for losses.

python benchmarks/kills.py [--db embedded|neo4j] [--kills 50] [--seed 0] [--minutes N]
"""

import random
import re
import statistics
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import cycle, islice, takewhile
from pathlib import Path

import psutil

from benchmarks.trial import Trial, wait_until
from benchmarks.trial_client import RefusedError
from benchmarks.workbench import argument_parser, sized

VICTIMS = ("server", "ingest", "database", "server", "ingest")
# Whole files are written less often than single records, which keeps the graph small.
PAUSE_SECONDS = {"uploads": 1.5, "ingests": 1.5, "edits by GraphQL": 0.3, "writes of a school": 0.1}


def keep_writing(trial: Trial, kind: str, ended: threading.Event, refusals: Counter) -> None:
    while not ended.wait(PAUSE_SECONDS.get(kind, 0.05)):
        try:
            trial.write(kind)
        except RefusedError as refusal:
            refusals[re.sub(r"\d+", "N", str(refusal).strip()[-160:]) or "killed"] += 1
            ended.wait(0.3)


def kill_an_ingest(trial: Trial, chance: random.Random) -> bool:
    """While it holds the graph's lock. False if it got to its end first."""

    def is_writing() -> bool:
        with suppress(psutil.Error, AttributeError):
            return any(file.path.endswith("graph.lock") for file in trial.ingesting.open_files())
        return False

    wait_until(is_writing, "an ingest")
    time.sleep(chance.uniform(0, 1))
    with suppress(psutil.NoSuchProcess):
        if is_writing():
            trial.ingesting.kill()
            return True
    return False


def kill(trial: Trial, victim: str, chance: random.Random) -> float:
    """Returns the seconds until the server was ready again."""
    if victim == "ingest":
        wait_until(lambda: kill_an_ingest(trial, chance), "an ingest to kill")
        # Its file is tried again: now and then to the end, and otherwise into the next kill.
        finished = len(trial.acknowledged["ingests"])
        if chance.random() < 0.3:
            wait_until(lambda: len(trial.acknowledged["ingests"]) > finished, "an ingest to finish")
        return 0
    quick = [done for kind, done in trial.acknowledged.items() if kind not in ("uploads", "ingests")]
    before = list(map(len, quick))
    wait_until(lambda: all(len(done) > size for done, size in zip(quick, before, strict=True)), "writes")
    time.sleep(chance.uniform(0, 1.5))
    started = time.monotonic()
    if victim == "server":
        trial.server.kill()
        trial.server.wait()
        trial.start_server()
    else:
        # Nothing is started here: the database and the server have to come back by themselves.
        database = trial.database()
        database.kill()
        wait_until(lambda: trial.database() not in (None, database), "a new database")
        # Readiness lags by a moment, so only a write through the server shows that it is back.
        edits = trial.acknowledged["edits by GraphQL"]
        earlier = len(edits)
        wait_until(lambda: len(edits) > earlier and trial.is_ready(), "the recovery")
    return time.monotonic() - started


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--db", default="embedded", choices=["embedded", "neo4j"])
    parser.add_argument("--kills", type=int, default=sized(50, 1))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--minutes", type=float, default=60, help="Stop killing after this long, and check.")
    options = parser.parse_args()
    deadline = time.monotonic() + options.minutes * 60
    chance, ended, refusals = random.Random(options.seed), threading.Event(), Counter()
    victims = chance.sample(list(islice(cycle(VICTIMS), options.kills)), options.kills)
    outages: dict[str, list[float]] = {victim: [] for victim in VICTIMS}
    ingests, others = ([v for v in victims if (v == "ingest") is wanted] for wanted in (True, False))

    def kill_in_turn(chosen: list[str]) -> None:
        for victim in takewhile(lambda _: time.monotonic() < deadline, chosen):
            outages[victim].append(kill(trial, victim, chance))
            print(f"{sum(map(len, outages.values())):3} {victim:8} {outages[victim][-1]:5.1f} s", flush=True)

    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(Path(folder), Path(folder, "home"), options.db)
        with trial.running():
            writers = [
                threading.Thread(target=keep_writing, args=(trial, kind, ended, refusals), daemon=True)
                for kind in trial.writes()
            ]
            for writer in writers:
                writer.start()
            try:
                # Ingests are killed meanwhile, so that the kills also overlap.
                with ThreadPoolExecutor() as pool:
                    list(pool.map(kill_in_turn, (ingests, others)))
                crashed = [writer.name for writer in writers if not writer.is_alive()]
            finally:
                ended.set()
            for writer in writers:
                writer.join()
            for kind in trial.writes():
                trial.write(kind)
            faults = trial.faults() + [f"the writer {name} crashed" for name in crashed]
    for victim, seconds in outages.items():
        back = f", ready again in a median of {statistics.median(seconds):.1f} s" if any(seconds) else ""
        print(f"{len(seconds)} kills of the {victim}{back}")
    print("Acknowledged:", ", ".join(f"{len(done):,} {kind}" for kind, done in trial.acknowledged.items()))
    print("  of the school:", dict(Counter(each.kind for each in trial.acknowledged["writes of a school"])))
    print("Refused:", *(f"\n  {times:5} {message}" for message, times in refusals.most_common()))
    print("Lost or damaged:", len(faults), *faults[:20], sep="\n  " if faults else " ")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
