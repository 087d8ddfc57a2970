import numpy as np
import pytest

from motion.clip import at_times
from motion.counts import beat_grid
from motion.feedback.aligning.pulse import Heard
from motion.feedback.comparison import compare
from tests.motion.feedback import injected_faults as inject
from tests.motion.feedback.test_comparison import REFERENCE, SLOWER, told, waiting
from tests.motion.synthetic import dance


@pytest.mark.parametrize("fault", [None, "late"])
def test_the_alignment_follows_the_pulse_so_that_lateness_shows(fault):
    student = inject.off_time(SLOWER, 7, late=True, shows=0).motion if fault else SLOWER
    result = compare(waiting(student, 2, 1), REFERENCE)
    own, asked = np.array(result.alignment).T
    assert [each.kind for each in result.faults] == ([fault] if fault else [])
    assert np.abs(own - (2 + asked * 1.2)).max() < 0.06


def test_the_reference_hurries_over_counts_that_were_left_out():
    own, asked = np.array(compare(inject.leaves_out(SLOWER, 7).motion, REFERENCE).alignment).T
    assert (np.diff(own) >= 0).all() and (np.diff(asked) > 0).all()
    assert np.interp([2, 6], asked, own) == pytest.approx([2.4, 6 * 1.2 - 2 * 0.6], abs=0.08)


def falling_behind(motion, counts):
    """By `counts` at count 10, from count 4, and back in time by count 13."""
    now = np.arange(motion.frames) / motion.fps * motion.bpm / 60
    danced = now - np.interp(now, [3, 10, 13], [0, counts, 0])
    return at_times(motion, danced * 60 / motion.bpm, motion.fps)


@pytest.mark.parametrize("bpm", [120, 100])
@pytest.mark.parametrize("behind", [0.6, 1])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_student_who_falls_behind_and_catches_up_is_only_late(seed, behind, bpm):
    result = compare(falling_behind(dance(seed, bpm=bpm), behind), dance(seed))
    (fault,) = result.faults
    assert (fault.kind, result.tempo) == ("late", pytest.approx(bpm / 120, abs=0.01))
    assert 5 <= fault.count <= 7 and 12 <= fault.last_count <= 13


@pytest.mark.parametrize(("behind", "kind"), [(0.04, None), (0.2, "late"), (-0.2, "early"), (0.5, "late")])
def test_by_a_shared_song_being_off_all_the_way_is_a_fault(behind, kind):
    result = compare(waiting(REFERENCE, 2, 1), REFERENCE, Heard(song_start=2 - behind))
    assert result.timed_by == "song"
    assert told(result) == ([(kind, 1, 16, None)] if kind else [])
    assert [fault.amount for fault in result.faults] == pytest.approx(
        [abs(behind) * 2] * bool(kind), abs=0.05
    )


def test_dancing_to_another_phrase_of_the_song_is_no_fault():
    assert compare(waiting(REFERENCE, 2, 1), REFERENCE, Heard(song_start=-14)).faults == []


@pytest.mark.parametrize(
    ("bpm", "behind", "on_the_beat", "timed_by", "late"),
    [
        (100, 0.3, True, "music", True),
        (100, 0, True, "music", False),
        (200, 0, True, "music", False),
        (100, 0.5, True, "music", False),
        (100, 0.3, False, "music", False),
        (117, 0.3, True, "movement", False),
    ],
)
def test_her_own_music_times_her_when_she_dances_to_it(bpm, behind, on_the_beat, timed_by, late):
    beats = beat_grid(bpm, 13, 1.2 - behind * 0.6)
    result = compare(waiting(SLOWER, 1.2, 1), REFERENCE, Heard(beats=beats, on_the_beat=on_the_beat))
    assert (result.timed_by, told(result)) == (timed_by, [("late", 1, 16, None)] * late)
