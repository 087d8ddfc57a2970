import random
from xml.etree import ElementTree

import pytest

from motion.steps.chart import Role
from motion.steps.figure import figure_of
from motion.steps.footprints import footprints_svg
from motion.steps.pattern import Foot, Position
from motion.steps.sequences.joining import Need, join
from motion.steps.tables import Table, chart_from_tables, chart_from_text
from motion.steps.technique import technique_of
from runtime.errors import LimitError

HALF_TURN = """Leader: closed position, facing DW
Count | Step | Turn | Alignment
1 | RF fwd | Com to turn R | Facing DW
2 | LF to side | 1/4 between 1-2 | Backing DC
3 | RF closes to LF | 1/8 between 2-3 | Backing LOD
Follower: closed position, backing DW
Count | Step | Turn | Alignment
1 | LF back | Com to turn R | Backing DW
2 | RF to side | 3/8 between 1-2, body turns less | Pointing LOD
3 | LF closes to RF | Body completes turn | Facing LOD"""


def figure(text, style="Waltz"):
    return figure_of(chart_from_text(text), technique_of([style]))


def solo(*rows, style="Waltz", header="Count | Step | Turn | Alignment"):
    return figure("\n".join([header, *rows]), style)


def place(step):
    return complex(step.x, step.y)


def causes(figure):
    return [problem.describe(figure.chart) for problem in figure.problems]


def test_both_roles_turn_on_one_floor_and_the_outside_of_the_turn_steps_further():
    drawn = figure(HALF_TURN)
    his, hers = (drawn.pattern.tracks[role].steps for role in Role)
    assert [step.facing for step in his] == [-45, -135, -180]
    assert [step.facing for step in hers] == [135, 0, 0]
    assert his[0].x > 0.3 > -0.3 > his[0].y
    assert all(0.25 < abs(place(one) - place(other)) < 0.5 for one, other in zip(his, hers, strict=True))
    assert abs(place(his[1]) - place(his[0])) > abs(place(hers[1]) - place(hers[0])) + 0.05
    assert drawn.start.free == {Role.LEADER: Foot.RIGHT, Role.FOLLOWER: Foot.LEFT}
    assert (drawn.end.free[Role.LEADER], drawn.end.facing, drawn.end.position) == (
        Foot.LEFT,
        180,
        Position.CLOSED,
    )


def test_turns_alone_and_alignments_alone_draw_the_same():
    rows = [line.split(" | ") for line in HALF_TURN.splitlines()[2:5]]
    by_turns = solo(*(" | ".join(row[:3]) for row in rows)).pattern.tracks[Role.LEADER]
    by_alignments = solo(*(f"{row[0]} | {row[1]} | | {row[3]}" for row in rows)).pattern.tracks[Role.LEADER]
    for track in (by_turns, by_alignments):
        assert [step.facing - track.body for step in track.steps] == [0, -90, -135]


def test_a_box_ends_where_it_began_and_a_replacement_moves_no_foot():
    box = solo("1|LF fwd", "2|side", "3|close", "4|back", "5|side", "6|close").pattern.tracks[Role.LEADER]
    assert abs(place(box.steps[-1]) - complex(box.right.x, box.right.y)) < 0.01
    rock = solo("2|LF fwd", "3|transfer weight", "4&1|chassé to L", style="Cha Cha").pattern.tracks[
        Role.LEADER
    ]
    assert place(rock.steps[1]) == complex(rock.right.x, rock.right.y)
    assert [(step.beat, step.foot[0]) for step in rock.steps] == [
        (0, "l"),
        (1, "r"),
        (2, "l"),
        (2.5, "r"),
        (3, "l"),
    ]


def test_merged_cells_and_repeats_give_the_same_steps_as_rows_written_out():
    written = solo("1|LF side", "a|close", "2|side", "3|RF side", "a|close", "4|side", style="Jive")
    for rows in (
        ("1|LF chassé", "a|close", "2|side", "3a4|Chassé to R"),
        ("1a2|Chassé LRL", "3a4|Repeat 1-3 on the other foot"),
        ("1|Chassé to L", "a|", "2|", "3a4|RF side", "3a4|close", "3a4|side"),
    ):
        steps, wanted = (
            each.pattern.tracks[Role.LEADER].steps for each in (solo(*rows, style="Jive"), written)
        )
        assert [(step.beat, step.foot, place(step)) for step in steps] == [
            (step.beat, step.foot, place(step)) for step in wanted
        ]


@pytest.mark.parametrize(
    ("wrong", "right", "cause"),
    [
        ("2 | RF to side | 1/4", "2 | LF to side | 1/4", "Leader, step 2: It moves the right foot"),
        (
            "2 | LF wiggles | 1/4",
            "2 | LF to side | 1/4",
            "Leader, step 2: “wiggles” in “LF wiggles” is not understood.",
        ),
        ("2 | RF closes", "3 | RF closes", "Leader, step 3: Count 2 cannot follow count 2."),
        (
            "3 4 | LF closes",
            "3 | LF closes",
            "Follower, step 3: The counts add up to 4 beats, and the leader's to 3.",
        ),
        (" | LF closes", "3 | LF closes", "Follower, step 3: It has no count."),
        ("1 | LF fwd", "1 | LF back", "Follower, step 1: Both step forward"),
        ("Backing the band", "Backing DC", "Leader, step 2: “band”"),
    ],
)
def test_a_chart_that_does_not_add_up_is_kept_and_not_drawn(wrong, right, cause):
    faulty = figure(HALF_TURN.replace(right, wrong))
    assert faulty.pattern is None
    assert causes(faulty)[0].startswith(cause)
    assert [len(part.rows) for part in faulty.chart.parts] == [3, 3]


@pytest.mark.parametrize("turn", ["Com to turn R", "1/4"])
def test_a_turn_is_never_guessed(turn):
    assert solo("1|RF fwd", f"2|LF side|{turn}", "3|close").pattern is None


def test_one_alignment_that_the_turns_contradict_is_named_and_the_turns_are_drawn():
    slipped = figure(HALF_TURN.replace("Backing DC", "Backing DW"))
    assert slipped.pattern.tracks[Role.LEADER].steps[1].facing == -135
    assert causes(slipped) == [
        "Leader, step 2: The turns so far end backing DC, but the alignment is “Backing DW”. The turns are drawn."
    ]


def test_tables_are_joined_by_role_and_further_ones_are_variants():
    steps = (["Step #", "Steps"], [["1", "LF fwd"], ["2", "RF | side"]])
    chart = chart_from_tables(
        [
            Table(*steps, ["Man"], ["Commence in open position", "Keep it small"]),
            Table(["Step #", "Timing", "Rise & Fall"], [["1", "S", "Up"], ["2", "S", ""]], ["Man"]),
            Table(["Count", "Lady's steps", "Man's steps"], [["1", "RF back", "LF fwd"]], ["Lady in line"]),
        ]
    )
    [leader] = chart.parts
    assert (leader.start, leader.notes, leader.rows[0].count, leader.rows[0].rise) == (
        "open position",
        ("Keep it small",),
        "S",
        "Up",
    )
    assert [part.rows[0].step for part in chart.variants[0].parts] == ["LF fwd", "RF back"]
    assert chart_from_text(chart.text()).text() == chart.text()
    with pytest.raises(LimitError):
        chart_from_tables([Table(["Count", "Step"], [["1", "LF fwd"]] * 201)])


def test_any_chart_is_drawn_with_alternating_feet_or_says_why_not():
    chance = random.Random(1)
    steps = [
        "LF fwd",
        "RF back",
        "side",
        "close",
        "replace",
        "cross behind",
        "tap",
        "hold",
        "chassé",
        "kick fwd",
        "hop",
        "slip back slightly",
        "?",
        "",
        "Repeat 1-2",
    ]
    counts, turns = (
        ["1", "2", "S", "Q", "&", "4&1", "", "(3)", "a"],
        ["", "", "", "1/4 L", "1/2 R (pivot)", "1/8 L over 1-3"],
    )
    drawn = 0
    for _ in range(400):
        rows = [
            f"{chance.choice(counts)}|{chance.choice(steps)}|{chance.choice(turns)}"
            for _ in range(chance.randint(0, 3))
        ]
        table = "\n".join(["Count|Step|Turn", "1|LF side|", *rows])
        text = (
            f"Leader\n{table}\nFollower\n{table.replace('LF side', 'RF side')}"
            if chance.random() < 0.5
            else table
        )
        made = figure(text, chance.choice(["Waltz", "Jive", "Polka"]))
        assert (made.pattern is None) == any(problem.stops_drawing for problem in made.problems)
        for track in made.pattern.tracks.values() if made.pattern else ():
            drawn += 1
            assert all(step.beats > 0 and abs(place(step)) < 10 for step in track.steps), text
            ElementTree.fromstring(footprints_svg(made.pattern))
    assert drawn > 100


def test_footprints_are_numbered_and_a_title_stays_text():
    pattern = figure(HALF_TURN).pattern
    picture = ElementTree.fromstring(footprints_svg(pattern, [Role.FOLLOWER], '<script>"\x00'))
    marks = [(each.get("class"), each.get("data-beat"), "".join(each.itertext())) for each in picture]
    assert [mark[1:] for mark in marks if mark[0] == "number follower"] == [
        ("0", "1"),
        ("1", "2"),
        ("2", "3"),
    ]
    assert picture[0].text == '<script>"'
    assert not any("leader" in (mark[0] or "") for mark in marks)


def bar(foot, facing, ends=None, position=""):
    return f"Count | Step | Alignment | Position\n1 | {foot} fwd | {facing} |\n2 | side | {ends or facing} |\n3 | close | | {position}"


@pytest.mark.parametrize(
    ("before", "after", "possible", "needs", "reason"),
    [
        (
            bar("LF", "FDW"),
            bar("RF", "FDW"),
            True,
            None,
            "A ends with the right foot free, facing DW, ready for B.",
        ),
        (
            bar("RF", "FDW"),
            bar("RF", "FDW"),
            False,
            Need.WEIGHT_CHANGE,
            "A ends with the left foot free, and B starts with the right.",
        ),
        (
            bar("LF", "FDC"),
            bar("RF", "FDW"),
            True,
            Need.CORNER,
            "At a corner that is facing DW of the new line",
        ),
        (bar("LF", "FDW"), bar("RF", "BDW"), False, Need.VARIANT, "One needs more or less turn."),
        (
            bar("RF", "FDW") + "\nVariant: Mirrored\n" + bar("LF", "FDW"),
            bar("RF", "FDW"),
            False,
            Need.VARIANT,
            "Dance A (Mirrored), then B.",
        ),
        (
            bar("LF", "FDW") + "\n4 | back\n5 | side\n6 | close",
            bar("RF", "FDW"),
            False,
            Need.PART,
            "Dance A up to step 3, then B.",
        ),
        (
            bar("LF", "FDW", position="PP"),
            "Leader: closed\n" + bar("RF", "FDW"),
            False,
            Need.POSITION,
            "in promenade, facing DW, and B starts in closed position.",
        ),
    ],
)
def test_how_one_figure_joins_the_next(before, after, possible, needs, reason):
    joined = join(figure(before), figure(after), ("A", "B"))
    assert (joined.possible, joined.needs) == (possible, needs)
    assert reason in joined.reason


def salsa(*rows):
    return solo(*rows, style="Salsa", header="Count | Step")


def steps_of(drawn):
    return drawn.pattern.tracks[Role.LEADER].steps


def test_the_centre_of_a_dance_that_stays_in_place_is_under_the_dancer():
    steps = steps_of(salsa("1 | Break forward on L", "2 | Rock back onto R", "3 | Bring L back to centre"))
    assert [step.facing for step in steps] == [0, 0, 0]
    assert place(steps[2]) - place(steps[1]) == pytest.approx(0.13j, abs=0.01)


@pytest.mark.parametrize(
    "words", ["Same to the right", "Repeat on the other side", "repeat 1-4 starting with RF"]
)
def test_the_same_to_the_other_side_mirrors_every_step(words):
    steps = steps_of(salsa("1 | Side L", "2 | Together", "3 | Side L", "4 | Tap R", f"5-8 | {words}"))
    assert "".join(step.foot[0] for step in steps) == "lrlrrlrl"
    assert steps[6].y == pytest.approx(-0.065, abs=0.02)


def test_a_repeat_that_does_not_say_of_what_is_not_guessed():
    assert "which steps are repeated" in causes(salsa("1 | Side L", "2 | Together", "3 | Same"))[0]


def test_a_step_in_place_after_a_cross_stays_where_it_was():
    steps = steps_of(salsa("1 | RF to side", "a | LF behind RF, part weight", "2 | RF in place"))
    assert place(steps[2]) == place(steps[0])


def test_a_foot_that_is_drawn_back_goes_straight_back():
    steps = steps_of(salsa("1 | LF fwd", "a | RF extended back, part weight", "2 | Draw LF slightly back"))
    assert place(steps[2]) - place(steps[0]) == pytest.approx(-0.08, abs=0.005)


@pytest.mark.parametrize(
    ("his", "hers", "cause"),
    [("LF back", "RF back", "Both step back"), ("LF to side", "LF to side", "Both step to their left")],
)
def test_partners_in_contact_cannot_step_away_from_each_other(his, hers, cause):
    drawn = figure(f"Count | Leader | Follower\nS | {his} | {hers}", "Foxtrot")
    assert drawn.pattern is None
    assert cause in causes(drawn)[0]


@pytest.mark.parametrize(
    ("row", "danced"),
    [
        ("1234 | Grapevine left", "l step, r cross behind, l step, r touch"),
        ("1&2 | Mambo forward L", "l step, r replace, l close"),
        ("12 | Step touch left", "l step, r touch"),
        ("1&2 | Step, lock, step LRL", "l step, r cross behind, l step"),
        ("1 | Move RF halfway toward LF", "r close"),
        ("1 | LF diag fwd, rising, prep to step OP", "l step"),
        ("12 | LF to side, then brush to RF to LF", "l step, r touch"),
        ("1 | Twist on LF and close RF to LF without weight", "r touch"),
    ],
)
def test_teachers_words_give_their_steps(row, danced):
    assert ", ".join(f"{step.foot[0]} {step.action}" for step in steps_of(salsa(row))) == danced


def test_steps_of_another_figure_are_asked_for():
    assert "another figure. Write them out" in causes(solo("123 | 1-3 of the Natural Turn | |"))[0]
