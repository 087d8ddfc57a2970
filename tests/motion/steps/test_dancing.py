import random

import numpy as np
import pytest

from ingest.syllabus.feed import starter_feed
from kg.records import Entity
from motion.clip import Motion, sample
from motion.rotations import joint_rotations
from motion.skeleton import Joint, facing, forward_kinematics
from motion.steps.body.measures import (
    TRUNK,
    alike,
    clearances,
    landing_errors,
    legs_crossed,
    read_back,
    slides,
)
from motion.steps.chart import Role
from motion.steps.dancing import dance, dance_to, step_seconds
from motion.steps.figure import figure_of
from motion.steps.tables import chart_from_text
from motion.steps.technique import technique_of
from motion.steps.transcribing import chart_of, steps_of
from runtime.errors import BadInputError
from teach.library.rhythms import rhythm_of

SOLO = """Solo:
Count | Step | Turn
1 | RF to side |
2 | LF crosses behind RF |
& | RF to side |
3 | LF fwd | 1/4 to R
4 | replace weight to RF |
5 | kick LF fwd |
6 | LF closes to RF |
7 | hop on LF |
8 | RF back |
"""


def pattern_of(text, style):
    return figure_of(chart_from_text(text), technique_of([style])).pattern


@pytest.fixture(scope="module")
def charts():
    moves = (record for record in starter_feed().records if isinstance(record, Entity))
    return {(move.style, move.name): move.properties["chart"] for move in moves if "chart" in move.properties}


def poses(charts, style, name, bpm):
    """Each role's joints as each step lands."""
    pattern = pattern_of(charts[style, name], style)
    return [
        sample(m.joints, step_seconds(m, pattern, role) * m.fps) for role, m in dance(pattern, bpm).items()
    ]


def test_drawn_figures_keep_their_feet_their_counts_and_their_distance(charts):
    agreed = []
    for (style, name), text in sorted(charts.items())[::4]:
        pattern = pattern_of(text, style)
        dancers = dance(pattern, rhythm_of([style]).bpm or 96)
        for role, motion in dancers.items():
            joints = motion.joints[::10]
            assert slides(motion, pattern, role).max(initial=0) < 0.01, name
            assert np.abs(landing_errors(motion, pattern, role)).max(initial=0) < 0.03, name
            assert motion.joints[..., 1].min() > -1e-4 and joints[:, Joint.PELVIS, 1].min() > 0.7, name
            assert np.abs(forward_kinematics(joint_rotations(joints), joints[:, 0]) - joints).max() < 2e-3, (
                name
            )
            agreed += [alike(*pair) for pair in read_back(motion, pattern, role)]
        assert len(dancers) == 1 or clearances(*dancers.values(), TRUNK, TRUNK).min() > 0, name
    assert np.mean(agreed) > 0.93


def test_the_measures_notice_a_dancer_who_slides_is_late_or_collides():
    pattern = pattern_of(SOLO, "Jazz")
    motion = dance(pattern, 100)[Role.LEADER]
    drifting = Motion(
        motion.joints + np.arange(motion.frames)[:, None, None] * (1e-3, 0, 0), 60, beats=motion.beats
    )
    late = Motion(motion.joints, 60, beats=motion.beats - 0.06)
    assert slides(drifting, pattern, Role.LEADER).max() > 0.02
    assert landing_errors(late, pattern, Role.LEADER).min() > 0.04
    assert clearances(motion, drifting, TRUNK, TRUNK).min() < -0.1


@pytest.mark.parametrize("seed", range(12))
def test_any_steps_at_any_tempo_give_a_whole_body_from_the_first_frame(seed):
    chance = random.Random(seed)
    ways = ("fwd", "back, long step", "to side", "closes", "crosses behind", "in place", "springs fwd")
    rows, feet = [], chance.sample(["LF", "RF"], 2)
    for count in range(1, chance.choice((2, 3, 9))):
        step = chance.choice(
            (*(f"{feet[0]} {way}" for way in ways), f"kick {feet[0]} fwd", f"hop on {feet[1]}")
        )
        feet = feet[::-1] if step.startswith(feet[0]) else feet
        rows.append(f"{count} | {step} | {chance.choice(('', '', '1/4 to L', '1/2 to R (pivot)'))}")
    pattern = pattern_of(
        "\n".join(["Solo:", "Count | Step | Turn", *rows]), chance.choice(("Jazz", "Foxtrot", "Jive"))
    )
    beats = np.arange(9) * 60 / chance.uniform(40, 260)
    joints = dance_to(pattern, beats, beats[-1])[Role.LEADER].joints
    assert np.isfinite(joints).all() and joints[..., 1].min() > -1e-4
    assert np.abs(forward_kinematics(joint_rotations(joints), joints[:, 0]) - joints).max() < 2e-3


def test_a_waltz_turns_rises_and_sways_in_hold(charts):
    his, hers = poses(charts, "Waltz", "Natural Turn", 87)
    turned = np.degrees(np.unwrap(facing(his)))
    assert turned[[2, 5]] - turned[0] == pytest.approx([-135, -270], abs=15)
    assert his[2, Joint.PELVIS, 1] > his[0, Joint.PELVIS, 1] + 0.06
    lean = his[:, Joint.LEFT_SHOULDER, 1] - his[:, Joint.RIGHT_SHOULDER, 1]
    assert lean[2] > 0.02 and lean[5] < -0.02
    assert np.linalg.norm(his[:, Joint.LEFT_HAND] - hers[:, Joint.RIGHT_HAND], axis=1).max() < 0.05
    assert np.linalg.norm(his[:, Joint.RIGHT_HAND] - hers[:, Joint.SPINE3], axis=1).max() < 0.3


def test_joined_hands_go_up_for_a_turn_under_them_and_for_nothing_else(charts):
    his, hers = poses(charts, "Rumba", "Alemana", 102)
    assert hers[3, Joint.RIGHT_HAND, 1] > hers[3, Joint.HEAD, 1] + 0.15
    assert np.linalg.norm(his[3, Joint.LEFT_HAND] - hers[3, Joint.RIGHT_HAND]) < 0.1
    his, _ = poses(charts, "Jive", "Fallaway Throwaway", 172)
    assert (his[:, Joint.LEFT_HAND, 1] < his[:, Joint.NECK, 1]).all()


@pytest.mark.parametrize("noise", [0, 0.004])
def test_a_dance_is_written_down_as_it_was_charted(noise):
    motion = dance(pattern_of(SOLO, "Jazz"), 100)[Role.LEADER]
    shaken = motion.joints[::2] + np.random.default_rng(0).normal(0, noise, motion.joints[::2].shape)
    rows = chart_of(Motion(shaken, 30, beats=motion.beats)).parts[0].rows
    written = [f"{row.count} | {row.step} | {row.turn}".strip() for row in rows]
    assert written[:7] == SOLO.splitlines()[2:9]
    assert noise or written == SOLO.splitlines()[2:]


def test_no_step_is_made_up_where_the_feet_stand_or_were_not_seen():
    motion = dance(pattern_of(SOLO, "Jazz"), 100)[Role.LEADER]
    assert steps_of(Motion(motion.joints, 60, np.full(motion.confidence.shape, 0.2), motion.beats)) == []
    with pytest.raises(BadInputError, match="No step was seen"):
        chart_of(Motion(motion.joints[[0] * motion.frames], 60, beats=motion.beats))


@pytest.mark.parametrize(("style", "bpm"), [("Foxtrot", 116), ("Quickstep", 200)])
def test_partners_legs_keep_out_of_each_other(charts, style, bpm):
    patterns = [pattern_of(text, style) for (own, _), text in charts.items() if own == style]
    assert np.mean([frame for each in patterns for frame in legs_crossed(*dance(each, bpm).values())]) < 0.015


def test_turning_steps_and_closes_come_back_as_they_were_charted():
    text = """Count | Step | Turn | Alignment | Moving
    1 | LF fwd | | Facing DC |
    2 | RF to side | 1/4 to L | Backing DW | DC
    3 | LF closes to RF | 1/8 to L, body turns less | Backing LOD |
    4 | RF diag back | | | LOD"""
    pattern = pattern_of(text, "Waltz")
    pairs = read_back(dance(pattern, 87)[Role.LEADER], pattern, Role.LEADER)
    assert [alike(*pair) for pair in pairs] == [True] * 4


def test_a_diagonal_step_out_of_a_lock_is_no_side_step():
    pattern = pattern_of("Count | Step\nQ | LF fwd\nQ | RF crosses behind LF\nS | LF diag fwd", "Quickstep")
    assert steps_of(dance(pattern, 200)[Role.LEADER])[-1].words == "LF diag fwd"
