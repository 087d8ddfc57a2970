import av
import numpy as np
import pytest
from PIL import Image

from motion.clip import SEEN, Motion
from motion.feedback.limbs import degrees_between, poses_of
from motion.pose.landmarks import both
from motion.pose.video import motion_from_video
from motion.pose.worker import sight_dancer
from motion.skeleton import Joint
from runtime import progress
from runtime.errors import BadInputError
from tests.motion.pose.studio import GREEN, RED, picture, project, solo, write_video
from tests.motion.synthetic import dance

STEPS = dance(counts=6, fps=30).joints
ACROSS = np.linspace(-1, 1, len(STEPS))[:, None, None] * (1, 0, 0)


def across_the_picture(joints):
    return (joints - joints[:, :1])[..., :2]


def test_a_phone_held_upright_at_a_varying_rate_gives_the_dance_quietly(tmp_path, capfd):
    kept = [frame for frame in range(len(STEPS)) if frame % 7 not in (2, 3)]
    sideways = (np.rot90(rgb, -1) for rgb in solo(STEPS[kept], size=(480, 640)))
    path = write_video(tmp_path / "phone.mov", sideways, seconds=np.array(kept) / 30, turn=90)
    done = []
    with progress.listening(lambda task: done.append(task.done / (task.total or 1))):
        motion = motion_from_video(path)

    assert motion.seconds == pytest.approx(3, abs=0.05)
    miss = across_the_picture(motion.joints) - across_the_picture(STEPS)
    assert np.linalg.norm(miss, axis=-1).mean() < 0.06
    assert np.abs(motion.joints[..., 1].min(axis=1)).max() < 0.08
    assert (motion.confidence >= SEEN).mean() > 0.9
    assert done == sorted(done) and done[-1] > 0.8
    assert capfd.readouterr() == ("", "")


@pytest.fixture(scope="module")
def crossing(tmp_path_factory):
    behind = STEPS + 1.2 * ACROSS - (0, 0, 0.3)
    in_front = dance(1, counts=6, fps=30).joints - 1.2 * ACROSS + (0, 0, 0.3)
    pictures = (picture((one, RED), (two, GREEN)) for one, two in zip(behind, in_front, strict=True))
    return write_video(tmp_path_factory.mktemp("video") / "two.mp4", pictures), behind, in_front


@pytest.mark.parametrize(("number", "expected"), [(1, 1), (2, 2), (None, 2)])
def test_the_chosen_dancer_is_followed_when_two_cross(crossing, number, expected):
    sighting = sight_dancer(crossing[0], number)
    true = project(crossing[expected])[(sighting.seconds * 30).round().astype(int), Joint.PELVIS, 0]
    miss = np.abs(sighting.pixels[:, both("hip"), 0].mean(axis=1) - true)
    assert np.nanmax(miss) < 30
    assert np.isfinite(miss[-5:]).all()


def test_a_dancer_who_is_not_there_is_named(crossing):
    with pytest.raises(BadInputError, match=r"no dancer 3.* 2 in view"):
        sight_dancer(crossing[0], 3)


def test_someone_else_does_not_stand_in_for_a_dancer_who_left(tmp_path):
    pictures = (
        picture(*[(pose - (0.8, 0, 0), RED)] * (frame < 41), (pose + np.array([0.8, 0, 0]), GREEN))
        for frame, pose in enumerate(STEPS)
    )
    motion = motion_from_video(write_video(tmp_path / "a.mp4", pictures), dancer=1)
    assert np.isfinite(motion.joints[:41]).all()
    assert np.isnan(motion.joints[42:]).all()


@pytest.mark.parametrize(
    ("pictures", "cause"),
    [
        (lambda: [picture()] * 35, "No person"),
        (lambda: [picture((STEPS[0], RED))[176:, 200:440]] * 35, "No person"),
        (lambda: solo(STEPS[:15]), "too short"),
    ],
)
def test_unusable_video_gets_its_cause(tmp_path, pictures, cause):
    with pytest.raises(BadInputError, match=cause):
        motion_from_video(write_video(tmp_path / "a.mp4", pictures()))


@pytest.mark.parametrize("rows", [520, 350], ids=["shins", "waist"])
def test_a_picture_that_is_cut_off_gives_the_arms_and_claims_no_legs(tmp_path, rows):
    pictures = (rgb[:rows, 340:940] for rgb in solo(STEPS[:60], (1280, 720)))
    motion = motion_from_video(write_video(tmp_path / "a.mp4", pictures))
    seen = (motion.confidence >= SEEN).mean(axis=0)
    assert seen[[Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW]].min() > 0.8 > 0.2 > seen[Joint.LEFT_ANKLE]
    arms = poses_of(motion).directions[:, [0, 4]], poses_of(Motion(STEPS[:60], 30)).directions[:, [0, 4]]
    assert np.median(degrees_between(*arms)) < 25


def test_preview_draws_a_sheet_and_says_what_was_seen(tmp_path, run):
    # At this rate, the last picture comes after the motion's last frame.
    pictures = [picture for picture in solo(STEPS[:40]) for _ in range(2)]
    video = write_video(tmp_path / "a.mp4", pictures, fps=60)
    result = run("pose", "preview", video, "-o", tmp_path / "sheet.png", "--json").json
    assert result["seen"]["left_knee"] > 0.9
    assert np.asarray(Image.open(tmp_path / "sheet.png")).std(axis=1).min(axis=1)[[150, 450, 750]].all()


def test_a_real_dancer_stands_upright_on_the_floor(shared_data):
    joints = motion_from_video(shared_data / "video" / "gHO_sBM_d21_mHO5_ch02_2s-4s_1080p.mp4").joints
    assert joints.shape == (60, 24, 3)
    assert 1.25 < joints[:, Joint.HEAD, 1].min() < joints[:, Joint.HEAD, 1].max() < 1.65


def test_legs_alone_give_the_legs_and_claim_nothing_above_them(tmp_path):
    motion = motion_from_video(
        write_video(tmp_path / "a.mp4", (rgb[176:, 200:440] for rgb in solo(STEPS[:45])))
    )
    seen = (motion.confidence >= SEEN).mean(axis=0)
    assert seen[[Joint.LEFT_ANKLE, Joint.RIGHT_KNEE]].min() > 0.8 and seen[Joint.NECK :].max() == 0
    legs = (poses_of(each).directions[:, [2, 3, 6, 7]] for each in (motion, Motion(STEPS[:45], 30)))
    assert np.median(degrees_between(*legs)) < 20


def test_real_legs_alone_are_not_taken_for_a_whole_dancer(shared_data, tmp_path):
    with av.open(next((shared_data / "video").glob("gJS*.mp4"))) as container:
        legs = [frame.to_ndarray(format="rgb24")[162:] for frame in container.decode(video=0)][:120]
    seen = (motion_from_video(write_video(tmp_path / "legs.mp4", legs)).confidence >= SEEN).mean(axis=0)
    assert seen[Joint.LEFT_ANKLE] > 0.8 and seen[Joint.NECK :].max() == 0
