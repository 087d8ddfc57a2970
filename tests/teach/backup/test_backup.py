import json
import re
import subprocess
import sys
import threading
import time
import zipfile
from contextlib import closing, nullcontext
from itertools import count
from pathlib import Path

import numpy as np
import pytest
import sqlalchemy as sa

from api.access.tokens import Tokens
from ingest.syllabus.feed import syllabus_feed
from kg.curation.tables import reviews
from kg.records import Suggestion
from runtime import progress
from runtime.errors import BadInputError
from runtime.files import write_atomically
from runtime.state.database import metadata
from runtime.workspace import LASTING_FOLDERS, OTHER_FOLDERS, Workspace
from teach.backup.restoring import restore
from teach.backup.saving import EDITED_MEANWHILE, back_up
from teach.learners.practice import NewResult, record_practice
from teach.learners.privacy import erase_learner
from teach.learners.roster import add_learner, list_learners
from teach.library.importing.feeds import ingest_feeds
from teach.services import Services
from teach.viewer import OWNER, Viewer
from tests import postgres
from tests.graphs import feed, follows, links, move, nodes, sheet, transitions

EVERY_TYPE = """{
  text: 'é "\\n 💃', big: 9223372036854775807, whole: 2.0, nan: 0.0/0.0, low: -1.0/0.0, yes: true, bytes: $bytes,
  date: date('1925-01-02'), local: localdatetime('2020-01-02T03:04:05.123456789'), noon: localtime('12:00:00.5'),
  time: time('03:04:05-03:30'), offset: datetime('2020-01-02T03:04:05.123456789-03:30'),
  utc: datetime('2020-01-02T03:04:05Z'), zoned: datetime('2020-07-02T03:04:05.123456789[Europe/Paris]'),
  lasts: duration('P1M2DT3.5S'), flat: point({x: 1, y: 2}), place: point({latitude: 1, longitude: 2, height: 3}),
  none: [], numbers: [0.1, 2.0], dates: [date('2020-01-02')], times: [datetime('2020-01-02T03:04:05+02:00')],
  `odd key`: 1
}"""


def whole_graph(store):
    """With every value's type, and without the ledger's revision."""

    def shown(labels, properties):
        return repr((sorted(labels), sorted(item for item in properties.items() if item[0] != "revision")))

    found = store.read("MATCH (n) RETURN elementId(n) AS e, labels(n) AS l, properties(n) AS p")
    node = {row["e"]: shown(row["l"], row["p"]) for row in found}
    found = store.read(
        "MATCH (a)-[r]->(b) RETURN elementId(a) AS a, type(r) AS t, elementId(b) AS b, properties(r) AS p"
    )
    return sorted(node.values()), sorted((node[r["a"]], shown([r["t"]], r["p"]), node[r["b"]]) for r in found)


def everything(services):
    with services.state.connect() as connection:
        rows = {
            name: connection.execute(sa.select(table).order_by(*table.primary_key)).all()
            for name, table in metadata.tables.items()
        }
    root = services.workspace.root
    files = {path.relative_to(root): path.read_bytes() for path in services.workspace.lasting_files()}
    return whole_graph(services.store), rows, files, services.workspace.recall("demo_routine")


def fill(services, folder):
    ingest_feeds(services, [syllabus_feed(sheet(folder), services.catalogue(), None, "")])
    services.reviews.suggest("test", [Suggestion(follows("Whisk", name), "Why.", 0.1) for name in "ABC"])
    with services.state.begin() as connection:
        connection.execute(reviews.delete().filter_by(id=3))
    services.workspace.put_arrays({"joints": np.arange(6.0)})
    services.workspace.remember("demo_routine", "routine:1")
    learner = add_learner(services, OWNER, name="Ada", restrictions=["no jumps"])
    record_practice(
        services, OWNER, [NewResult(learner.id, ["Whisk"], 71.3, None, ["Stiff knees"], "Très bien")]
    )
    return Tokens(services.state).create("an app", "teacher")[1]


@pytest.fixture
def backup(services, tmp_path):
    """A backup, after which the workspace has moved on."""
    fill(services, tmp_path)
    saved = everything(services)
    back_up(services, tmp_path / "backup.zip")
    services.ingest(feed(move("Later"), name="later"))
    services.workspace.put_arrays({"later": np.zeros(1)})
    Tokens(services.state).create("later", "reader")
    return tmp_path / "backup.zip", saved


@pytest.fixture
def elsewhere(database_servers, tmp_path):
    def open_services(engine, state_url=None):
        workspace = Workspace.open(tmp_path / f"to-{engine}", state_url)
        services = Services(workspace, lambda: nullcontext(database_servers(engine).address()))
        services.store.write("MATCH (n) DETACH DELETE n")
        services.store.migrate()
        return closing(services)

    return open_services


@pytest.mark.one_engine
def test_a_workspace_moves_to_neo4j_and_postgresql_and_back(services, store, elsewhere, tmp_path, request):
    secret = fill(services, tmp_path)
    store.write("MATCH (m:Move {name: 'Whisk'}) SET m.name = 'Back Whisk'")
    store.write("MATCH (:Move {name: 'Spin Turn'})-[r:FOLLOWED_BY]->() DELETE r")
    store.write(
        f"MATCH (m:Move {{name: 'Chassé'}}) CREATE (a:Note:`my ``label` {EVERY_TYPE})-[:`is about` {EVERY_TYPE}]->(m),"
        "(a)-[:SEE]->(b), (a)-[:SEE]->(b), (b)-[:SEE]->(b), ()",
        bytes=b"\0\xff",
    )
    before = everything(services)
    back_up(services, tmp_path / "first.zip")
    assert (tmp_path / "first.zip").stat().st_mode & 0o077 == 0

    def arrives_whole(target, file):
        assert restore(target, tmp_path / file, keep_tokens=True).earlier_data is None
        assert everything(target) == before
        assert Tokens(target.state).caller(secret).name == "an app"
        back_up(target, tmp_path / "second.zip", replace=True)
        again = ingest_feeds(target, [syllabus_feed(sheet(tmp_path), target.catalogue(), None, "")])
        assert (again.created, again.updated, again.removed) == (0, 0, 0)
        assert ("Closed Change", "Back Whisk") in transitions(target.store)
        assert ("Spin Turn", "Reverse Turn") not in transitions(target.store)
        target.reviews.suggest("test", [Suggestion(move("New"), "Why.", 0.5)])
        assert target.reviews.item(4).fact.name == "New"

    with elsewhere("neo4j", postgres.new_database(request)) as target:
        arrives_whole(target, "first.zip")
    with elsewhere("embedded") as target:
        arrives_whole(target, "second.zip")


@pytest.mark.one_engine
def test_what_neo4j_cannot_store_is_refused_before_any_change(services, elsewhere, tmp_path):
    services.store.write("CREATE (:Note {name: 'Mine', counts: [1, 'and']})")
    back_up(services, tmp_path / "mixed.zip")
    with elsewhere("neo4j") as target:
        with pytest.raises(BadInputError, match=r"counts = \[1, 'and'\], of Mine"):
            restore(target, tmp_path / "mixed.zip")
        target.workspace.require_whole()
    before = everything(services)
    restore(services, tmp_path / "mixed.zip", replace=True)
    assert everything(services) == before


@pytest.mark.one_engine
@pytest.mark.parametrize(
    ("made", "cause"),
    [
        ("(:Twice)-[:Twice]->()", "'Twice' both as a label and as a relation"),
        ("(:`a~b`)", "cannot store 'a~b'"),
    ],
)
def test_a_name_that_the_embedded_database_refuses_changes_nothing(
    services, elsewhere, tmp_path, made, cause
):
    fill(services, tmp_path)
    with elsewhere("neo4j") as source:
        source.store.write(f"CREATE {made}")
        back_up(source, tmp_path / "odd.zip")
    before = everything(services)
    with pytest.raises(BadInputError, match=cause):
        restore(services, tmp_path / "odd.zip", replace=True)
    services.workspace.require_whole()
    assert everything(services) == before


@pytest.mark.one_engine
def test_an_erased_learner_and_a_revoked_token_stay_gone_through_every_restore(services, tmp_path):
    fill(services, tmp_path)
    tokens, learner = Tokens(services.state), add_learner(services, OWNER, "Ana Quixley")
    back_up(services, tmp_path / "oldest.zip")
    leaked, secret = tokens.create("leaked", "curator")
    own_secret = tokens.create_for_learner(OWNER.account, learner.id)[1]
    record_practice(services, OWNER, [NewResult(learner.id, ["Natural Turn", "Whisk"], 70, "Waltz")])
    outputs = Viewer(OWNER.account, learner.id).outputs(services.workspace)
    write_atomically(outputs / "key" / "take.mp4", b"Quixley dancing")
    back_up(services, tmp_path / "older.zip")
    tokens.revoke(leaked.id)
    erase_learner(services, OWNER, learner.id)
    for name in ("oldest.zip", "older.zip"):
        restored = restore(services, tmp_path / name, replace=True, keep_tokens=True)
        assert [each.name for each in list_learners(services, OWNER)] == ["Ada"]
        assert (tokens.caller(secret), tokens.caller(own_secret)) == (None, None)
    assert "1 erased learner" in restored.notices[0] and not outputs.exists()
    assert not any("seen" in own for own in links(services.store).values())
    assert not any(b"Quixley" in file.read_bytes() for file in services.workspace.folder("state").iterdir())


@pytest.mark.one_engine
def test_in_a_new_workspace_old_tokens_are_off_until_they_are_turned_on(services, elsewhere, tmp_path):
    secret = fill(services, tmp_path)
    back_up(services, tmp_path / "backup.zip")
    with elsewhere("embedded") as target:
        tokens = Tokens(target.state)
        assert "dancekg token enable" in restore(target, tmp_path / "backup.zip").notices[0]
        restore(target, tmp_path / "backup.zip", replace=True)
        assert tokens.caller(secret) is None
        tokens.enable()
        restore(target, tmp_path / "backup.zip", replace=True)
        assert tokens.caller(secret).name == "an app"


@pytest.mark.one_engine
def test_nothing_is_overwritten_unasked_and_a_restore_can_be_undone(services, backup, run):
    (file, saved), later = backup, everything(services)
    assert "--replace" in run("backup", file).err
    assert re.search("a graph, .*learners.*, files", run("restore", file).err)
    assert everything(services) == later
    earlier = run("restore", file, "--replace", "--json").json["earlier_data"]
    assert everything(services) == saved
    run("restore", earlier, "--replace")
    assert everything(services) == later


@pytest.mark.one_engine
def test_a_running_server_serves_what_was_restored_but_no_revoked_token(services, graphql, tmp_path):
    secret = fill(services, tmp_path)
    back_up(services, tmp_path / "backup.zip")
    services.store.write("MATCH (m:Move {name: 'Whisk'}) DETACH DELETE m")
    Tokens(services.state).revoke(Tokens(services.state).caller(secret).id)
    asked, statuses = '{ entity(name: "Whisk") { name } }', set()

    def ask(task):
        if task.description in ("Saving files", "Restoring the graph"):
            statuses.add(graphql.ask(asked)["errors"][0]["extensions"]["cause"])

    with progress.listening(ask):
        restore(services, tmp_path / "backup.zip", replace=True)
    assert statuses == {"A backup is being restored."}
    assert graphql(asked) == {"entity": {"name": "Whisk"}}
    assert Tokens(services.state).caller(secret) is None


@pytest.mark.one_engine
def test_a_bad_archive_changes_nothing(services, backup, run, tmp_path):
    file, before, bad = backup[0], everything(services), tmp_path / "bad.zip"
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["manifest.json"])

    def repacked(changes, **facts):
        with zipfile.ZipFile(bad, "w") as archive:
            for name, content in (
                members | changes | {"manifest.json": json.dumps(manifest | facts)}
            ).items():
                archive.writestr(name, content)
        return bad.read_bytes()

    outside = "files/arrays/../../outside"
    content = file.read_bytes()
    for written, cause in (
        (b"", "not a backup"),
        (content[:-30], "cut short"),
        (content[:300] + bytes([content[300] ^ 1]) + content[301:], "damaged"),
        (repacked({"links.jsonl": b""}), "damaged"),
        (repacked({outside: members["links.jsonl"]}, sha256=manifest["sha256"] | {outside: manifest["sha256"]["links.jsonl"]}), "damaged"),
        (repacked({}, format=2), "later release"),
        (repacked({}, formats=manifest["formats"] | {"state": "999"}), "later release"),
    ):  # fmt: skip
        bad.write_bytes(written)
        refused = run("restore", bad, "--replace")
        assert refused.code == 1 and cause in refused.err
    assert everything(services) == before and not (tmp_path / "outside").exists()


@pytest.mark.one_engine
@pytest.mark.parametrize("stage", ["Saving files", "Restoring the graph"])
def test_a_killed_restore_loses_nothing(services, backup, run, stage):
    (file, saved), later = backup, everything(services)
    script = f"""
import os, pathlib
from dancekg.wiring import open_services
from runtime.progress import listening
from teach.backup.restoring import restore
with open_services() as services, listening(lambda task: task.description == {stage!r} and task.done and os._exit(9)):
    restore(services, pathlib.Path({str(file)!r}), replace=True)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    if stage == "Saving files":
        assert run("search", "Later", "--json").json and everything(services) == later
        assert "--replace" in run("restore", file).err
        return
    assert "stopped halfway" in run("search", "Whisk").err
    earlier = run("restore", file, "--json").json["earlier_data"]
    assert everything(services) == saved
    run("restore", earlier, "--replace")
    assert everything(services) == later


@pytest.mark.parametrize("edits", [2, 99])
def test_an_edit_by_hand_is_saved_whole_or_else_reported(services, store, tmp_path, edits):
    store.write("CREATE (:Note {n: 0})-[:SEE {n: 0}]->(:Other)")
    made = count(1)

    def edit_between_nodes_and_links(task):
        if task.description == "Reading nodes" and task.finished and (n := next(made)) <= edits:
            store.write(
                "MATCH (a:Note)-[r {n: $n - 1}]->() SET a.n = $n, r.n = $n CREATE (a)-[:NEW]->()", n=n
            )

    with progress.listening(edit_between_nodes_and_links):
        notices = back_up(services, tmp_path / "backup.zip").notices
    restore(services, tmp_path / "backup.zip", replace=True)
    (row,) = store.read("MATCH (a:Note)-[r:SEE]->() RETURN a.n AS node, r.n AS link")
    assert notices == [EDITED_MEANWHILE] if edits == 99 else (row, notices) == ({"node": 2, "link": 2}, [])


@pytest.mark.one_engine
def test_a_backup_beside_ingests_holds_a_graph_that_agrees_with_its_ledger(services, tmp_path):
    done, written = threading.Event(), []

    def write():
        while not done.is_set():
            name = f"source {len(written)}"
            services.ingest(feed(move(f"Figure {len(written)}"), name=name))
            written.append(Tokens(services.state).create(name, "reader")[1])
            time.sleep(0.01)

    writer = threading.Thread(target=write)
    writer.start()
    while len(written) < 3 and writer.is_alive():
        time.sleep(0.01)
    acknowledged = list(written)
    assert back_up(services, tmp_path / "backup.zip").notices == []
    done.set()
    writer.join()
    restore(services, tmp_path / "backup.zip", replace=True)
    assert all(map(Tokens(services.state).caller, acknowledged))
    with services.changing_graph() as ledger:
        claimed = {key for key in ledger.all_keys() if key.startswith("move:") and "\t" not in key}
    assert len(claimed) >= 3 and claimed == {key for key in nodes(services.store) if key.startswith("move:")}


def test_each_folder_of_the_workspace_is_saved_or_left_out_on_purpose():
    root = Path(__file__).parents[3]
    packages = ("api", "dancekg", "gnn", "ingest", "kg", "motion", "runtime", "teach")
    source = "".join(file.read_text() for package in packages for file in (root / package).rglob("*.py"))
    used = set(re.findall(r'workspace\.(?:folder\(|root / )"([\w-]+)"', source))
    assert "models" in used and used <= {*LASTING_FOLDERS, *OTHER_FOLDERS}
