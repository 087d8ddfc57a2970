"""A restriction holds wherever the product sets a learner something to do."""

import pytest

from ingest.syllabus.feed import starter_feed
from motion.feedback.faults.fault import Kind
from teach.feedback.drills import remedies
from teach.learners.classes import add_class, delete_class
from teach.learners.roster import add_learner
from teach.lessons.audience import Audience
from teach.lessons.curriculum_cache import read_curriculum
from teach.lessons.planner import Request, make_plan
from teach.lessons.saved import draft_of, open_plan, save_plan
from teach.safety.anatomy import read_anatomy
from teach.viewer import OWNER
from tests.graphs import sheet

pytestmark = pytest.mark.one_engine


def names(plan):
    return {item["name"] for item in plan["items"]}


def test_plans_suggestions_and_drills_keep_to_an_injury(run, services):
    services.ingest(starter_feed())
    for name, words in (("Ana", "sprained ankle"), ("Bo", "left knee"), ("Cy", "no turns")):
        assert "Ruled out: " in run("learner", "add", name, "--age", 30, "--restriction", words).out
    assert "all dancing on the feet" in run("plan", "Pirouette en Dehors", "--learner", "Ana").err
    seated = run("plan", "Port de Bras", "--learner", "Ana", "--json").json
    assert not seated["problems"] and "To be done seated: Port de Bras." in seated["notes"][-1]
    assert all("walk" not in item["note"].lower() for item in seated["items"] if not item["moves"])
    suggested = run("learner", "next", "Ana", "--style", "Ballet", "--json").json
    assert [each["name"] for each in suggested] == ["Port de Bras"]

    waltz = run("plan", "Whisk", "--style", "Waltz", "--learner", "Bo", "--lessons", 4, "--json").json
    assert not waltz["problems"] and not names(waltz) & {"Natural Spin Turn", "Single-leg stand"}
    assert any(item["goes_gently"] == ["Bo"] for item in waltz["items"])
    assert "“no turns”" in run("plan", "Open Impetus", "--style", "Waltz", "--learner", "Cy").err

    group = Audience.find(services, OWNER, "Bo").group(services, read_curriculum(services))
    assert remedies(services)[Kind.BALANCE].drills[0].name == "Single-leg stand"
    assert remedies(services, group.suits_all)[Kind.BALANCE].drills == []
    assert remedies(services, group.suits_all)[Kind.EARLY].drills


def test_the_teacher_corrects_a_reading(run, graphql, services, tmp_path):
    run(
        "ingest",
        "syllabus",
        sheet(tmp_path, "Figure,Dance,Demands\nHop,Jig,jumps\nWalk,Jig,standing\nX,Reel,\n"),
    )
    assert "not understood" in run("learner", "add", "Ana", "--restriction", "Iselin").out
    assert "not understood" in run("plan", "Walk", "--learner", "Ana").err
    run("learner", "restrict", "Ana", "Iselin", "--gently", "feet")
    assert [run("plan", move, "--learner", "Ana").code for move in ("Hop", "Walk")] == [1, 0]
    assert "Too little is known of X" in run("plan", "X", "--learner", "Ana").err
    assert run("plan", "X", "--learner", "Ana", "--approve", "X").code == 0

    assert "Rest: feet." in run("learner", "restrict", "Ana", "iselin", "--rest", "foot").out
    assert run("plan", "Walk", "--learner", "Ana").code == 1
    assert "The demands: " in run("learner", "restrict", "Ana", "Iselin", "--gently", "fot").err
    run("learner", "edit", "Ana", "--restriction", "ISELIN", "--restriction", "asthma")
    shown = run("learner", "show", "Ana", "--json").json["restrictions"]
    assert [(each["rest"], each["certainty"]) for each in shown] == [
        (["Feet"], "confirmed"),
        ([], "proposed"),
    ]
    run("learner", "restrict", "Ana", "Iselin", "--harmless")
    assert run("plan", "Hop", "--learner", "Ana").code == 0
    assert run("learner", "edit", "Ana", "--lift", "Iselin", "--json").json["rulings"] == []

    graphql('mutation { addLearner(input: {name: "Bo"}) { id } }')
    added = (
        'addRestriction(learner: "Bo", text: "flu", rest: ["spin"]) { restrictions { rulesOut certainty } }'
    )
    assert graphql(f"mutation {{ {added} }}")["addRestriction"]["restrictions"] == [
        {"rulesOut": ["spins"], "certainty": "CONFIRMED"}
    ]


def test_a_figure_demands_what_its_parts_do_and_a_school_adds_to_the_anatomy(run, services, tmp_path):
    rows = "Name,Type,Style,Steps,Demands,Body parts\nHop,,Jig,,jumps,\nLink,,Jig,Hop,standing,\n"
    run("ingest", "syllabus", sheet(tmp_path, f"{rows}Knees,body part,,,,Knie\n"))
    assert "jumps" in read_curriculum(services).topics["move:jig/link"].demands.known
    assert {"Knees", "Legs"} < read_anatomy(services.graph()).overlapping("Knie")
    assert "jumps" in read_curriculum(services).rules_of("Knie").rules_out


def test_a_plan_stays_a_childrens_plan_when_its_class_is_deleted(services, run, tmp_path):
    run("ingest", "syllabus", sheet(tmp_path))
    children = [
        add_learner(services, OWNER, "Ana", restrictions=["no turns"]),
        add_learner(services, OWNER, "Bo"),
    ]
    dance_class = add_class(services, OWNER, "Juniors", [child.id for child in children])
    audience = Audience(OWNER, dance_class=dance_class)
    before = save_plan(services, audience, draft_of(make_plan(services, audience, Request("Spin Turn"))))
    delete_class(services, OWNER, "Juniors")
    after = open_plan(services, OWNER, before.id)
    assert (after.ceiling, after.items, after.made_for) == (55, before.items, "Ana and Bo")
    assert any(item.sits_out == ["Ana"] for item in after.items)
    assert save_plan(services, Audience(OWNER), draft_of(after), after.id).items == before.items
