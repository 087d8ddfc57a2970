from collections import Counter
from itertools import pairwise

import av
import numpy as np
import pybvh
import pygltflib
import pytest

from ingest.syllabus.feed import starter_feed
from kg.ontology import STYLE
from motion.music.song import Song
from motion.music.synthesis import Piece
from motion.skeleton import Joint
from motion.steps.footfalls import footfalls_of
from motion.steps.pattern import Action
from motion.steps.sequences.room import Room
from runtime.errors import BadInputError
from teach.routines.from_figures import Arrangement
from teach.routines.options import RoutineOptions

pytestmark = pytest.mark.one_engine


@pytest.mark.parametrize(
    ("text", "sides"),
    [("12x8", (12, 8)), (" 8,5 m × 12 M", (12, 8.5)), ("40 by 25 ft", (12.19, 7.62)), ("", (15, 10))],
)
def test_a_room_is_read_as_it_is_typed(text, sides):
    assert Room.parse(text) == Room(*sides)


@pytest.mark.parametrize("text", ["large", "12", "2x9", "500x20"])
def test_what_is_no_room_is_refused(text):
    with pytest.raises(BadInputError):
        RoutineOptions(room=text)


def test_routines_go_round_the_room_on_the_right_feet(services, database):
    services.ingest(starter_feed())
    for seed, (name, bpm, metre, level, room) in enumerate(
        [
            ("Waltz", 87, 3, "Newcomer", Room(12, 8)),
            ("Waltz", 87, 3, "Bronze", Room(7, 5)),
            ("Foxtrot", 116, 4, None, Room(15, 10)),
            ("Rumba", 102, 4, "Bronze", Room(5, 4)),
        ]
    ):
        options = RoutineOptions(name, level, seed=seed, room=f"{room.length}x{room.width}")
        song, style = Song.on_grid(bpm, 70, metre, 1), services.catalogue().find(name, STYLE)
        draft = Arrangement(services, song, style, options).whole(needs_motion=False)
        uses = Counter(step.name for phrase in draft.phrases for step in phrase.steps)
        assert len(uses) >= 5 and max(uses.values()) < 0.4 * uses.total()
        for motion in draft.drawn.values():
            x, y = motion.joints[..., 0], -motion.joints[..., 2]
            assert 0 < x.min() < x.max() < room.length and 0 < y.min() < y.max() < room.width
            weighted = [fall.foot for fall in footfalls_of(motion) if fall.action is not Action.TOUCH]
            assert len(weighted) > 60 and all(one is not other for one, other in pairwise(weighted))
        if name != "Rumba":
            angles = np.unwrap(
                np.arctan2(y[:, Joint.PELVIS] - room.width / 2, x[:, Joint.PELVIS] - room.length / 2)
            )
            assert angles[-1] - angles[0] > np.pi
            # In a small room a turn on the spot is near the middle, where it looks like going back.
            assert room.width < 8 or (np.maximum.accumulate(angles) - angles).max() < 0.6


def test_a_syllabus_that_leaves_newcomers_one_figure_is_helped_out(services, database, run, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text(
        "Figure,Dance,Followed by\nNatural Turn,Waltz,Natural Turn; Right Foot Closed Change\n"
    )
    services.ingest(starter_feed())
    run("ingest", "syllabus", sheet)
    song, style = Song.on_grid(87, 70, 3, 1), services.catalogue().find("Waltz", STYLE)
    draft = Arrangement(services, song, style, RoutineOptions("Waltz", "Newcomer")).whole(needs_motion=False)
    assert len({step.name for phrase in draft.phrases for step in phrase.steps}) >= 5
    assert draft.drawn and "the starter curriculum adds some" in draft.notes[0]


def test_a_couple_is_saved_redone_and_written_in_every_format(run, database, graphql, tmp_path):
    run("ingest", "starter")
    (song := tmp_path / "waltz.wav").write_bytes(Piece(88, 3, "AB").wav())
    files = [
        argument for ending in ("npz", "bvh", "glb", "html") for argument in ("-o", tmp_path / f"a.{ending}")
    ]
    made = run(
        "choreograph", song, "--style", "Waltz", "--room", "10x7", "--include", "Whisk", *files, "--json"
    ).json
    steps = [step for phrase in made["phrases"] for step in phrase["steps"]]
    assert made["room"] == {"length": 10, "width": 7} and "Whisk" in {step["name"] for step in steps}
    his, hers = (np.load(tmp_path / name)["joints"] for name in ("a.npz", "a-follower.npz"))
    gaps = np.linalg.norm(his[:, 0] - hers[:, 0], axis=1)
    assert 0.25 < gaps.min() < gaps.max() < 0.6
    for step in steps[1:]:
        middle = (his + hers)[round(60 * step["start"]) - 20, 0] / 2
        assert (middle[0], -middle[2]) == pytest.approx(step["path"][0], abs=0.45)
    bvh = pybvh.read_bvh_file(tmp_path / "a-follower.bvh")
    np.testing.assert_allclose(
        bvh.joint_positions()[:, bvh.joint_names.index("head")] / 100, hers[:, 15], atol=0.003
    )
    scene = pygltflib.GLTF2().load(tmp_path / "a.glb")
    assert [scene.nodes[skin.joints[0]].name for skin in scene.skins] == ["leader_pelvis", "follower_pelvis"]
    assert "<svg" in (tmp_path / "a.html").read_text()

    again = run("routine", "redo", made["id"], 2, "--through", 4, "--json").json
    names, were = (
        [step["name"] for phrase in each["phrases"] for step in phrase["steps"]] for each in (again, made)
    )
    assert names != were and names[0] == were[0] and again["room"] == made["room"]
    short = run("choreograph", song, "--style", "Waltz", "--seconds", 5, "-o", tmp_path / "a.mp4")
    with av.open(tmp_path / "a.mp4") as film:
        red, _, blue = next(film.decode(video=0)).to_ndarray(format="rgb24").astype(int).T
    assert short.code == 0 and (red > blue + 80).sum() > 2000 < (blue > red + 80).sum()

    asked = '{ drawnMotion(move: "Feather Step", style: "Foxtrot") { bpm calls { word } dancers { role motion } } }'
    drawn = graphql(asked, role="reader")["drawnMotion"]
    assert [call["word"] for call in drawn["calls"]] == ["slow", "quick", "quick"] and drawn["bpm"] == 116
    assert [dancer["role"] for dancer in drawn["dancers"]] == ["leader", "follower"]
    assert graphql('{ drawnMotion(move: "Windmill") { bpm } }', role="reader") == {"drawnMotion": None}
    run("ingest", "motion", tmp_path / "a.npz", "--move", "Whisk", "--style", "Waltz")
    draft = graphql('{ draftChart(of: "Whisk", style: "Waltz") }')["draftChart"]
    assert "closes to" in draft and "crosses behind" in draft
    assert run("motion", "chart", tmp_path / "a.npz", "--phrase", 6, "--json").json["chart"] == draft
