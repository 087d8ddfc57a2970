"""Origins, rates, signing in, WebSockets and what operators watch."""

import json
import logging

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from api.access.tokens import Tokens
from api.logs import JsonLines
from api.options import ServerOptions, parse_origins
from runtime.errors import BadInputError
from tests.api.sockets import socket_to

pytestmark = pytest.mark.one_engine

TUTOR, OTHER = "https://tutor.example", "https://other.example"


def post(graphql, token="reader", **headers):
    headers["Authorization"] = f"Bearer {graphql.secrets.get(token, token)}"
    return graphql.http.post("/graphql", json={"query": "{ viewer { name role } }"}, headers=headers)


@pytest.mark.parametrize("server_options", [ServerOptions(origins=(TUTOR,))])
def test_only_the_servers_own_pages_and_allowed_origins_may_call(graphql):
    assert post(graphql, Origin=str(graphql.http.base_url).rstrip("/")).status_code == 200
    assert post(graphql, Origin=TUTOR).headers["access-control-allow-origin"] == TUTOR
    for origin in (OTHER, "null"):
        refused = post(graphql, Origin=origin)
        assert (refused.status_code, refused.json()["errors"][0]["extensions"]["code"]) == (403, "FORBIDDEN")
        assert "access-control-allow-origin" not in refused.headers
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    allowed = [graphql.http.options("/graphql", headers=asking | {"Origin": each}) for each in (TUTOR, OTHER)]
    assert [answer.status_code for answer in allowed] == [200, 400]
    with socket_to(graphql, "reader", TUTOR) as socket:
        assert list(socket.follow("{ viewer { role } }")) == [{"data": {"viewer": {"role": "READER"}}}]
    with pytest.raises(InvalidStatus), socket_to(graphql, "reader", OTHER):
        pass


def test_origins_are_read_as_people_type_them():
    assert parse_origins("https://Tutor.example/, http://localhost:3000") == (TUTOR, "http://localhost:3000")
    for text in ("*", "tutor.example", "https://tutor.example/app"):
        with pytest.raises(BadInputError, match="not an origin"):
            parse_origins(text)


@pytest.mark.parametrize("server_options", [ServerOptions(requests_per_second=0.5)])
def test_one_tokens_rate_holds_up_no_other(graphql):
    for token, admitted in (("reader", 200), ("dkg_guess", 401)):
        answers = [post(graphql, token) for _ in range(12)]
        assert (answers[0].status_code, answers[-1].status_code) == (admitted, 429)
        assert answers[-1].headers["retry-after"] == "1"
    assert post(graphql, "teacher").status_code == 200


def test_a_sign_in_code_works_once_and_is_no_token(graphql, run, services, monkeypatch):
    def redeem(code):
        return graphql.http.post("/signin", json={"code": code})

    code = run("token", "link").out.strip().partition("#signin=")[2]
    assert post(graphql, code).status_code == 401
    assert post(graphql, redeem(code).json()["token"]).json()["data"]["viewer"]["role"] == "CURATOR"
    assert [redeem(each).status_code for each in (code, graphql.secrets["reader"], 7)] == [401, 401, 400]
    monkeypatch.setattr("api.access.tokens.SIGN_IN_MINUTES", -1)
    assert redeem(Tokens(services.state).sign_in_code()).status_code == 401


def test_a_socket_needs_a_token_and_ends_with_it(graphql):
    with pytest.raises(ConnectionClosed, match="4403"), socket_to(graphql, "dkg_guess"):
        pass
    with socket_to(graphql, "reader") as socket:
        for query, code in (
            ("{ none }", "INVALID_QUERY"),
            ("{ a " * 99, "LIMIT_EXCEEDED"),
            ("{ tokens { totalCount } }", "FORBIDDEN"),
        ):
            assert [each["errors"][0]["extensions"]["code"] for each in socket.follow(query)] == [code]
        own = graphql("{ viewer { id } }", role="reader")["viewer"]["id"]
        graphql("mutation($id: ID!) { revokeToken(id: $id) }", id=own, role="reader")
        with pytest.raises(ConnectionClosed, match="4403"):
            socket.receive()


def test_a_token_can_be_revoked_only_within_its_account(graphql, services):
    teacher = graphql("{ viewer { id } }", role="teacher")["viewer"]["id"]
    second, secret = Tokens(services.state).create("tablet", "reader", account=teacher)
    revoke = "mutation($id: ID!) { revokeToken(id: $id) }"
    assert graphql.ask(revoke, id=second.id, role="curator")["errors"][0]["extensions"]["code"] == "NOT_FOUND"
    graphql.secrets["tablet"] = secret
    assert graphql.ask(revoke, id=teacher, role="tablet")["errors"][0]["extensions"]["code"] == "FORBIDDEN"
    graphql(revoke, id=second.id, role="teacher")
    assert graphql("{ tokens { nodes { name } } }", role="teacher")["tokens"]["nodes"] == [
        {"name": "teacher"}
    ]
    assert post(graphql, secret).status_code == 401


def test_metrics_and_logs_hold_nothing_that_a_caller_sent(graphql, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG, "dancekg")
    monkeypatch.setattr("kg.read.catalogue.Catalogue.search", lambda *_: 1 / 0)
    graphql.ask('{ private: search(text: "private") { score } }')
    graphql.http.get("/private?private")
    assert graphql.http.get("/metrics").status_code == 401
    metrics = graphql.http.get(
        "/metrics", headers={"Authorization": f"Bearer {graphql.secrets['reader']}"}
    ).text
    assert 'dancekg_errors_total{code="INTERNAL"}' in metrics
    assert 'dancekg_request_seconds_count{route="graphql",status="200"}' in metrics
    lines = [JsonLines().format(record) for record in caplog.records if record.name.startswith("dancekg")]
    assert {"failure", "request"} <= {json.loads(line)["event"] for line in lines}
    assert not any(word in text for text in (*lines, metrics) for word in ("private", "dkg_"))
    assert graphql.http.get("/readyz").json() == {"status": "ok"}


def test_a_request_at_the_wrong_door_is_told_the_right_one(graphql):
    headers = {"Authorization": f"Bearer {graphql.secrets['teacher']}"}
    following = {"query": 'subscription { job(id: "a") { id } }'}
    for method, path, status, code, hint in (
        ("POST", "/graphql", 400, "BAD_INPUT", "WebSocket"),
        ("PUT", "/graphql", 405, "BAD_INPUT", "POST queries"),
        ("POST", "/api", 405, "BAD_INPUT", "/graphql"),
        ("GET", "/files/none", 404, "NOT_FOUND", "/graphql"),
    ):
        answer = graphql.http.request(method, path, json=following, headers=headers)
        [error] = answer.json()["errors"]
        assert (answer.status_code, error["extensions"]["code"]) == (status, code)
        assert hint in error["message"]
        assert ("allow" in answer.headers) == (status == 405)


def test_a_socket_whose_token_cannot_be_checked_is_closed(graphql, monkeypatch):
    with socket_to(graphql, "reader") as socket:
        monkeypatch.setattr("api.access.tokens.Tokens.caller", lambda *_: 1 / 0)
        with pytest.raises(ConnectionClosed, match="1013"):
            socket.receive()
