"""Send generated and malformed requests to a server of its own, and list each crash, leak or damage.

python benchmarks/api_fuzz.py [--requests 10000] [--seed 1]

No caller may see one student's records, or anything of one school. Half the requests are a rival teacher's
and her student's, on records of their own.
"""

import copy
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.clients import served_client
from benchmarks.workbench import TINY, argument_parser, sized, work_in
from dancekg.wiring import open_services
from tests.api.fuzzing import fuzz
from tests.api.test_schools import MARK, bring_first_school
from tests.api.world import OPERATIONS, World, build_world, only, uploads

CALLERS = ("reader", "curator", "classmate", "classmate's link", "rival", "rival", "rival", "rival's link")
# Callers delete and merge, so each round starts with the library restored and a new rival.
REQUESTS_A_ROUND = 1000
RESTORE = "mutation($sheet: Upload!) { ingest(files: [$sheet], restore: true) { id } }"
LINK = 'mutation($id: ID!) { createStudentLink(learner: $id, address: "https://dance.example") { url } }'
RECORDS = """query($learner: ID, $class: ID!, $sent: ID!, $routine: ID!) {
    learner(id: $learner) { name maxLoad restrictions { text } practice { nodes { id score note } } }
    danceClass(id: $class) { name members { id } } take(id: $sent) { message comments { text } }
    routine(id: $routine) { name } savedPlans { nodes { id name } } songs { title } }"""


def link_of(world: World, student: str) -> str:
    return only(world.graphql(LINK, role="teacher", id=world.ids[student]))["url"].partition("#student=")[2]


def rivals_world(client, secret: str, files: dict) -> World:
    hers = copy.copy(client)
    hers.secrets = client.secrets | {"teacher": secret}
    world = build_world(hers, files, mark="Rival")
    named = {each.name.value: each for each in OPERATIONS}
    hers.finish(only(world.ask(named["ingestMotion"], "teacher")["data"])["id"], "teacher")
    for name in ("setChart", "addClip", "addSong", "addRestriction", "createEntity"):
        world.ask(named[name], "teacher")
    own = f'{{ recordings(of: "{world.ids["move"]}") {{ nodes {{ entity {{ id }} }} }} }}'
    world.ids["recording"] = only(hers(own, role="teacher"))["nodes"][0]["entity"]["id"]
    world.ids["stream"] = only(hers("mutation { openLoadStream(fps: 30) }", role="teacher"))
    world.make(
        "offer",
        "mutation($source: ID) { offerToLibrary(source: $source) { id } }",
        source=world.ids["source"],
    )
    world.ids["review"] = world.ids["offer"]
    client.secrets |= {"rival": secret, "rival's link": link_of(world, "learner")}
    return world


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--requests", type=int, default=sized(10_000, 20))
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    outcomes, faults, unanswered = Counter(), [], []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        work_in(folder := Path(scratch))
        with served_client() as (client, tokens, _), open_services() as services:
            world = build_world(client, uploads(folder / "files"))
            client.secrets["classmate's link"] = link_of(world, "classmate")
            if not TINY:
                (folder / "school").mkdir()
                bring_first_school(client, services, folder / "school", world.files["take"])
                client.finish(client("mutation { trainModel { id } }")["trainModel"]["id"])
            records = client(RECORDS, role="teacher", **world.ids)
            for done in range(0, options.requests, REQUESTS_A_ROUND):
                client.finish(client(RESTORE, files={"sheet": world.files["sheet"]})["ingest"]["id"])
                files = uploads(folder / f"rival-{done}", mark="Rival")
                rival = rivals_world(client, tokens.create(f"rival {done}", "teacher")[1], files)
                size, seed = min(REQUESTS_A_ROUND, options.requests - done), f"{options.seed} {done}"
                ended, found, silent = fuzz(world, CALLERS, size, seed, [MARK, scratch, sys.prefix], rival)
                outcomes += ended
                faults += found
                unanswered.append(silent)
            if (left := client.ask(RECORDS, role="teacher", **world.ids)) != {"data": records}:
                faults.append(f"The records were {records}, and are {left}")
    print(*faults, dict(outcomes.most_common()), sep="\n")
    print("Never answered:", *sorted(set.intersection(*unanswered)))
    print(f"{len(faults)} crashes, leaks or damaged records")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
