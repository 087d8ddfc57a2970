import json
import pickle
import random
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from motion.clip import SEEN, Motion
from motion.formats.bvh import write_bvh
from motion.formats.reading import read_motion, recordings_in
from motion.formats.rigs import BODY_25, COCO_17, MEDIAPIPE_33
from motion.formats.writing import writer_for
from motion.skeleton import REST_JOINTS, Joint
from runtime.errors import BadInputError, DanceKGError
from tests.motion.synthetic import aistpp_pickle, dance, keypoints

DANCE = dance(counts=6, fps=30)
LIMBS = [Joint.LEFT_KNEE, Joint.RIGHT_ANKLE, Joint.LEFT_WRIST, Joint.RIGHT_ELBOW]


def pose_error(motion, other=DANCE):
    """Metres between the limbs of two motions, each measured from its pelvis."""
    ours, theirs = (each.joints[:, LIMBS] - each.joints[:, :1] for each in (motion, other))
    frames = min(len(ours), len(theirs))
    return np.nanmean(np.linalg.norm(ours[:frames] - theirs[:frames], axis=-1))


def saved(path, motion=DANCE):
    path.write_bytes(writer_for(path)(motion))
    return path


def pixels(names, shift=0, size=400):
    """The dance as a camera in front of it sees it."""
    return keypoints(DANCE, names)[..., :2] * (size, -size) + (900 + shift, 950)


@pytest.mark.parametrize("suffix", [".npz", ".csv", ".bvh", ".glb", ".gltf"])
def test_what_is_written_reads_back(tmp_path, suffix):
    motion = read_motion(saved(tmp_path / f"take{suffix}"))
    assert motion.fps == 30
    np.testing.assert_allclose(motion.joints, DANCE.joints, atol=0.002)


def test_an_npz_holds_what_other_programs_expect(tmp_path):
    arrays = np.load(saved(tmp_path / "take.npz"))
    assert (arrays["joints"].shape, float(arrays["fps"])) == ((90, 24, 3), 30)
    np.testing.assert_array_equal(read_motion(tmp_path / "take.npz").beats, DANCE.beats)


@pytest.mark.parametrize("names", [COCO_17, BODY_25, MEDIAPIPE_33], ids=len)
@pytest.mark.parametrize(("scale", "axes"), [(1, (1, 1, 1)), (100, (1, -1, -1)), (1000, None)])
def test_units_up_axis_and_floor_are_found(tmp_path, names, scale, axes):
    points = keypoints(DANCE, names) + np.array([0, 0.7, 2])
    points = points * axes if axes else points[..., [0, 2, 1]] * (1, -1, 1)
    np.save(tmp_path / "take.npy", points * scale)
    motion = read_motion(tmp_path / "take.npy")
    assert pose_error(motion) < 0.03
    assert abs(np.median(motion.joints[..., 1].min(axis=1))) < 0.03


@pytest.mark.parametrize("seed", range(12))
def test_a_table_as_people_save_it_gives_the_same_motion(tmp_path, seed):
    chance, points = random.Random(seed), keypoints(DANCE, MEDIAPIPE_33)
    spell = chance.choice(
        ["{name}_{axis}", "{NAME}.{axis}", "{axis}{number}", "landmark_{number}_{axis}", None]
    )
    if spell:
        columns = [
            {"name": n, "NAME": n.upper(), "number": at, "axis": a}
            for at, n in enumerate(MEDIAPIPE_33)
            for a in "xyz"
        ]
        table = [["Time (ms)", *(spell.format(**column) for column in columns)]]
        table += [[round(frame * 40), *pose.ravel()] for frame, pose in enumerate(points)]
    else:
        table = [["frame", "time", "landmark", "x", "y", "z"]]
        table += [[f, f / 25, at, *point] for f, pose in enumerate(points) for at, point in enumerate(pose)]
    separator = chance.choice(",;\t")
    lines = [separator.join(map(str, row)) for row in table]
    if separator == ";":
        lines[1:] = [line.replace(".", ",") for line in lines[1:]]
    lines.insert(chance.randrange(1, len(lines)), "")
    text = chance.choice(["\n", "\r\n"]).join([*chance.choice([[], ["Take 3", ""]]), *lines])
    (tmp_path / "take.csv").write_bytes(text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"])))
    motion = read_motion(tmp_path / "take.csv")
    assert (motion.fps, motion.frames) == (25, DANCE.frames)
    assert pose_error(motion) < 0.03


def test_mediapipe_json_with_frames_that_found_nobody(tmp_path):
    frames = [
        {"worldLandmarks": [[dict(zip("xyz", point, strict=True), visibility=0.9) for point in pose]]}
        for pose in keypoints(DANCE, MEDIAPIPE_33).tolist()
    ]
    frames[40] = {"worldLandmarks": []}
    (tmp_path / "take.json").write_text(json.dumps({"fps": 24, "frames": frames}))
    motion = read_motion(tmp_path / "take.json")
    assert (motion.fps, np.isnan(motion.joints).any()) == (24, False)
    assert pose_error(motion) < 0.03


@pytest.mark.parametrize("nothing", [None, float("nan")])
@pytest.mark.parametrize("form", ["lists", "objects", "whole points", "openpose"])
def test_json_whose_missing_points_are_null_or_nan(tmp_path, form, nothing):
    points = keypoints(DANCE, MEDIAPIPE_33)
    if form == "openpose":
        points = np.pad(pixels(BODY_25), ((0, 0), (0, 0), (0, 1)), constant_values=0.9)
    frames = points.tolist()
    for frame, missing in ((0, [0]), (20, [0, 15]), (40, range(points.shape[1]))):
        for point in missing:
            frames[frame][point] = nothing if form == "whole points" else [nothing] * 3
    if form == "objects":
        frames = [[dict(zip("xyz", point, strict=True)) for point in pose] for pose in frames]
    if form == "openpose":
        frames = [{"people": [{"pose_keypoints_2d": np.ravel(pose).tolist()}]} for pose in frames]
    (tmp_path / "take.json").write_text(json.dumps(frames))
    motion = read_motion(tmp_path / "take.json")
    assert motion.frames == DANCE.frames
    assert pose_error(motion) < (0.15 if form == "openpose" else 0.03)


@pytest.mark.parametrize("line_end", [b"\r", b"\r\n"])
def test_a_bvh_with_another_systems_line_ends(tmp_path, line_end):
    (tmp_path / "take.bvh").write_bytes(write_bvh(DANCE).replace(b"\n", line_end))
    np.testing.assert_allclose(read_motion(tmp_path / "take.bvh").joints, DANCE.joints, atol=0.002)


def test_points_given_as_shares_of_the_picture_are_lifted_in_its_true_shape(tmp_path):
    np.save(tmp_path / "pixels.npy", pixels(MEDIAPIPE_33))
    np.save(tmp_path / "shares.npy", pixels(MEDIAPIPE_33) / (1920, 1080))
    from_pixels, from_shares = (read_motion(tmp_path / name) for name in ("pixels.npy", "shares.npy"))
    assert pose_error(from_shares, from_pixels) < 0.03
    assert from_pixels.confidence.max() < 0.75


def test_one_of_several_openpose_people_is_followed(tmp_path):
    chance, folder = random.Random(0), tmp_path / "takes" / "one"
    folder.mkdir(parents=True)
    dancer, onlooker = pixels(BODY_25), pixels(BODY_25, shift=-700, size=250)[0]
    for frame, pose in enumerate(dancer):
        people = [
            {"pose_keypoints_2d": np.c_[points, np.full(25, 0.9)].ravel().tolist()}
            for points in (pose, onlooker)
        ]
        chance.shuffle(people)
        (folder / f"take_{frame:012}_keypoints.json").write_text(
            json.dumps({"people": people * (frame != 30)})
        )
    with zipfile.ZipFile(tmp_path / "take.zip", "w") as archive:
        for file in folder.iterdir():
            archive.write(file, f"one/{file.name}")

    assert recordings_in([tmp_path / "takes"]) == [folder]
    assert pose_error(read_motion(folder)) < 0.15
    np.testing.assert_array_equal(read_motion(tmp_path / "take.zip").joints, read_motion(folder).joints)
    assert read_motion(folder, dancer=1).joints.std(axis=0).max() < 0.05
    with pytest.raises(BadInputError, match="2 dancers"):
        read_motion(folder, dancer=3)


def test_a_glitch_and_a_short_gap_are_mended_and_a_long_gap_is_not(tmp_path):
    joints = DANCE.joints.copy()
    joints[10, Joint.LEFT_WRIST] += (0, 0, -1)
    joints[20:24] = joints[50:70] = np.nan
    motion = read_motion(saved(tmp_path / "take.npz", Motion(joints, 30)))
    assert np.abs(motion.joints[:50] - DANCE.joints[:50]).max() < 0.15
    assert motion.confidence[20:24].max() < SEEN
    assert np.isnan(motion.joints[50:70]).all()
    with pytest.raises(BadInputError, match="gaps"):
        write_bvh(motion)


def test_a_bvh_holds_neither_a_t_pose_before_the_take_nor_the_time_before_the_dancer_appears(tmp_path):
    lead_in = [np.full((20, 24, 3), np.nan), REST_JOINTS[None], (REST_JOINTS + DANCE.joints[:1]) / 2]
    motion = read_motion(saved(tmp_path / "take.bvh", Motion(np.concatenate([*lead_in, DANCE.joints]), 30)))
    assert motion.frames == DANCE.frames
    assert pose_error(motion) < 0.002


def test_aistpp_pickles_of_both_kinds_and_their_names_count_for_nothing(tmp_path):
    (tmp_path / "gBR_sBM_cAll_d04_mBR0_ch01.pkl").write_bytes(aistpp_pickle(counts=6))
    (tmp_path / "coco.pkl").write_bytes(pickle.dumps({"keypoints3d_optim": keypoints(dance(counts=6)) * 100}))
    smpl, coco = map(read_motion, sorted(tmp_path.glob("*.pkl"), reverse=True))
    assert (smpl.fps, coco.fps, smpl.beats) == (60, 60, None)
    assert pose_error(smpl, dance(counts=6)) < 0.001 and pose_error(coco, smpl) < 0.03


def test_a_given_frame_rate_counts_only_where_the_file_has_none(tmp_path):
    np.save(tmp_path / "take.npy", DANCE.joints)
    files = [
        tmp_path / "take.npy",
        *(saved(tmp_path / f"take{suffix}") for suffix in (".npz", ".csv", ".bvh")),
    ]
    assert [read_motion(file, fps=25).fps for file in files] == [25, 30, 30, 30]


def test_noise_is_no_body(tmp_path):
    np.savez(tmp_path / "take.npz", joints=np.random.default_rng(0).random((400, 24, 3)), fps=60)
    with pytest.raises(BadInputError, match="no body"):
        read_motion(tmp_path / "take.npz")


def test_a_pickle_that_would_run_something_is_refused_unrun(tmp_path):
    class Touch:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    for content in ({"smpl_poses": Touch()}, {"smpl_poses": np.array([Touch()])}):
        (tmp_path / "take.pkl").write_bytes(pickle.dumps(content))
        with pytest.raises(BadInputError, match="not a dictionary of arrays"):
            read_motion(tmp_path / "take.pkl")
    np.savez(tmp_path / "take.npz", joints=np.array([Touch()]), fps=30)
    with pytest.raises(BadInputError, match="plain arrays"):
        read_motion(tmp_path / "take.npz")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.bvh", lambda: write_bvh(DANCE)[:-3000], "cut short"),
        ("a.bvh", lambda: write_bvh(DANCE).replace(b"knee", b"hock"), "rig is unknown"),
        ("a.bvh", lambda: write_bvh(replace(DANCE, joints=DANCE.joints[:5], confidence=None)), "too short"),
        ("a.csv", lambda: b"name,age\nAda,3\n", "no header row"),
        ("a.json", lambda: b'{"people": []}', "one frame"),
        ("a.json", lambda: b'[{"people": []}, {"people": []}]', "no person"),
        ("a.fbx", lambda: b"x", "format is unknown"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content())
    with pytest.raises(BadInputError, match=f"^{name}: .*{cause}"):
        read_motion(tmp_path / name)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("suffix", [".npz", ".csv", ".bvh", ".pkl", ".glb"])
def test_a_damaged_file_reads_or_is_explained(tmp_path, suffix):
    chance, path = random.Random(suffix), tmp_path / f"take{suffix}"
    whole = aistpp_pickle(counts=3) if suffix == ".pkl" else writer_for(path)(dance(counts=2, fps=20))
    explained = 0
    for _ in range(40):
        at = chance.randrange(chance.choice([300, len(whole)]))
        path.write_bytes(
            whole[:at] + chance.choice([b"", chance.randbytes(3) + whole[at + 3 :], whole[at + 9 :]])
        )
        try:
            assert read_motion(path).frames
        except DanceKGError:
            explained += 1
    assert explained > 10


def test_real_files_of_every_kind(shared_data):
    folders = [shared_data / name for name in ("bvh", "pose-exports", "aistpp/official")]
    motions = {path.stem: read_motion(path) for path in recordings_in(folders)}
    assert len(motions) == 26
    for name, motion in motions.items():
        assert abs(np.nanquantile(np.fmin.reduce(motion.joints[..., 1], axis=1), 0.25)) < 0.1, name
    # One take on two rigs.
    assert pose_error(motions["05_20"], motions["cmu_05_20-daz"]) < 0.08
