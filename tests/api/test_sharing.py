"""One caller's heavy request, or a frozen database, must not hold up everyone."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from api.access.limits import MAX_CHARACTERS, MAX_LISTED
from kg.read.live_graph import LiveGraph
from runtime.errors import UnavailableError
from tests.api.sockets import socket_to
from tests.graphs import sheet

pytestmark = pytest.mark.one_engine


def test_an_answer_of_too_many_values_is_refused(graphql, run, tmp_path, monkeypatch):
    run("ingest", "syllabus", sheet(tmp_path))
    query = "{ entities { nodes { neighbours { nodes { entity { %s } } } } } }"
    monkeypatch.setattr("api.execution.answer.MAX_VALUES", 1500)
    assert graphql(query % "cue")
    [error] = graphql.ask(query % " ".join(f"a{n}: cue" for n in range(50)))["errors"]
    assert (error["extensions"]["code"], "1,500 values" in error["message"]) == ("LIMIT_EXCEEDED", True)


def test_an_overlong_argument_is_refused_and_not_echoed(graphql):
    text, by_id = "x" * (MAX_CHARACTERS + 1), "query($id: ID!) { job(id: $id) { id } }"
    members = 'mutation($ids: [ID!]) { addClass(name: "A", members: $ids) { id } }'
    with socket_to(graphql, "teacher") as socket:
        answers = [
            graphql.ask(by_id, id=text),
            graphql.ask(f'{{ job(id: "{text}") {{ id }} }}'),
            graphql.ask(members, ids=["a"] * (MAX_LISTED + 1)),
            *socket.follow(by_id, id=text),
        ]
    assert [answer["errors"][0]["extensions"]["code"] for answer in answers] == ["LIMIT_EXCEEDED"] * 4
    assert len(str(answers)) < 2000


def test_one_tokens_blocked_work_leaves_threads_for_others(graphql, monkeypatch):
    entered, freed = threading.Event(), threading.Event()

    def search(*_):
        entered.set()
        freed.wait(20)
        return []

    monkeypatch.setattr("kg.read.catalogue.Catalogue.search", lambda _, text, *rest: search() if text else [])
    query = "{ " + " ".join(f'a{n}: search(text: "x") {{ score }}' for n in range(50)) + " }"
    with ThreadPoolExecutor() as pool:
        blocked = [pool.submit(graphql, query, role="reader") for _ in range(2)]
        assert entered.wait(20)
        other = pool.submit(graphql, "{ learners { totalCount } }", role="teacher")
        try:
            assert other.result(10) == {"learners": {"totalCount": 0}}
        finally:
            freed.set()
        assert [len(each.result()) for each in blocked] == [50, 50]


def test_a_frozen_database_is_reported_and_used_again_when_it_thaws(store, monkeypatch):
    asked, thawed, version = threading.Event(), threading.Event(), store.version

    def frozen():
        asked.set()
        thawed.wait(20)
        return version()

    monkeypatch.setattr(store, "version", frozen)
    monkeypatch.setattr("kg.read.live_graph.SILENCE_SECONDS", 0.1)
    graph = LiveGraph(store)
    with graph.watching():
        assert asked.wait(20)
        with pytest.raises(UnavailableError, match="does not answer"):
            graph.current()
        monkeypatch.setattr("kg.read.live_graph.SILENCE_SECONDS", 20)
        thawed.set()
    assert len(graph.current().catalogue) == 0
