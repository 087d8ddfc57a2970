import numpy as np
import pytest

from teach.answers.predictions import missing_links, suggest_links
from teach.answers.recommend import recommend
from teach.training.links import train
from tests.graphs import feed, follows, move

pytestmark = pytest.mark.one_engine


def change(foot):
    other = {"LF": "RF", "RF": "LF"}[foot]
    rows = "Count | Step\n1 | {} {}\n2 | side\n3 | close"
    return f"Leader:\n{rows.format(foot, 'fwd')}\nFollower:\n{rows.format(other, 'back')}"


def test_the_command_lists_draws_and_dances_a_chart(services, run, tmp_path):
    services.ingest(
        feed(move("Change", chart=change("LF")), move("Odd", chart="Count | Step\n1 | wiggle"), move("Bare"))
    )
    listed = run("steps", "change", "--style", "waltz", "--json", "-o", tmp_path / "change.svg").json
    assert [(step["foot"], step["count"]) for step in listed["follower"]] == [
        ("right", "1"),
        ("left", "2"),
        ("right", "3"),
    ]
    assert listed["follower"][0]["x"] > listed["leader"][0]["x"] > 0.3
    assert (listed["leader"][0]["facing"], listed["follower"][0]["facing"]) == (0, 180)
    assert (tmp_path / "change.svg").read_text().count('class="number') == 6

    assert "LF fwd" not in run("steps", "Change", "--role", "follower", "-o", tmp_path / "her.npz").out
    assert np.load(tmp_path / "her.npz")["joints"].shape[1:] == (24, 3)

    assert "“wiggle”" in run("steps", "Odd").out
    assert "cannot be drawn" in run("steps", "Odd", "-o", tmp_path / "odd.svg").err
    assert not (tmp_path / "odd.svg").exists()
    assert "has no step chart" in run("steps", "Bare").err


def test_a_chart_is_edited_in_the_graph_and_through_the_api_and_outlasts_an_import(services, store, graphql):
    services.ingest(feed(move("Change", chart=change("LF"))))
    ask = '{ chart(move: "Change") { drawn end { leaderFoot } problems { text } parts { rows { step steps { foot } } } } }'
    chart = graphql(ask)["chart"]
    assert (chart["end"], chart["parts"][1]["rows"][1]) == (
        {"leaderFoot": "RIGHT"},
        {"step": "side", "steps": [{"foot": "LEFT"}]},
    )

    store.write("MATCH (move:Move) SET move.chart = replace(move.chart, 'LF fwd', 'LF back')")
    services.ingest(feed(move("Change", chart=change("LF"))))
    assert graphql(ask)["chart"]["parts"][0]["rows"][0]["step"] == "LF back"

    store.write("MATCH (move:Move) SET move.chart = 7")
    services.ingest(feed(move("Change", chart=change("LF"))))
    assert "has no steps" in graphql(ask)["chart"]["problems"][0]["text"]

    save = 'mutation($text: String!) { setChart(move: "Change", text: $text) { end { leaderFoot } } }'
    assert graphql(save, text=change("RF"))["setChart"] == {"end": {"leaderFoot": "LEFT"}}
    assert graphql.ask(save, text="no table")["errors"][0]["extensions"]["code"] == "BAD_INPUT"
    assert graphql(save, text="") == {"setChart": None}


def test_no_prediction_joins_on_the_wrong_foot_and_a_syllabus_that_does_is_marked(services, store):
    # Each figure of a family leads to every figure of the next, but for two gaps.
    families = [[f"{name} {number}" for number in range(6)] for name in ("Turn", "Whisk", "Lock", "Weave")]
    pairs = [(a, b) for at, family in enumerate(families) for a in families[at - 1] for b in family]
    gaps = [("Turn 0", "Whisk 0"), ("Turn 0", "Whisk 1")]
    links = [follows(*pair) for pair in pairs if pair not in gaps]
    services.ingest(feed(*links))
    train(services)

    def predicted():
        recommended = {each.name: each.why for each in recommend(services, "Turn 0") if not each.allowed}
        missing = {each.tail for each in missing_links(services, "Turn 0", relation="FOLLOWED_BY")}
        return recommended, missing

    recommended, missing = predicted()
    assert {"Whisk 0", "Whisk 1"} <= recommended.keys()
    assert "Whisk 1 (Waltz)" in missing

    feet = {"Turn 0": "LF", "Whisk 0": "RF", "Whisk 1": "LF", "Whisk 2": "LF"}
    services.ingest(feed(*links, *(move(name, chart=change(foot)) for name, foot in feet.items())))
    recommended, missing = predicted()
    assert "ends with the leader's right foot free" in recommended["Whisk 0"]
    assert "Whisk 1" not in recommended
    assert "Whisk 1 (Waltz)" not in missing
    suggested = {(link.head, link.tail) for link in suggest_links(services, at_least=0.05)}
    assert ("Turn 0 (Waltz)", "Whisk 1 (Waltz)") not in suggested
    assert {each.name: each.needs for each in recommend(services, "Turn 0") if each.needs} == {
        "Whisk 2": "weight change"
    }
