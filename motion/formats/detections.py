"""JSON from a pose detector: OpenPose's file for each frame, or MediaPipe's landmarks in one file."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import orjson

from motion.clip import MAX_FPS, check_length
from motion.formats.keypoints import Keypoints
from motion.formats.layouts import layout_of
from motion.skeleton import Array
from runtime.errors import BadInputError
from runtime.files import ZIP_DAMAGE, open_zip, read_text
from runtime.progress import track

OPENPOSE_FRAME = re.compile(r"(?!\.)(.*?)(\d+)_keypoints\.json", re.IGNORECASE)
MAX_UNPACKED_MEGABYTES = 1000
_LANDMARK_KEYS = ("pose_world_landmarks", "worldLandmarks", "world_landmarks", "pose_landmarks", "landmarks")
_AXES = ("x", "y", "z", "visibility")
# How far, in body heights, a person can be from where she was last seen and still be taken for the same.
_SAME_PERSON = 0.6
_FORGOTTEN_AFTER_FRAMES = 90
_FIX = "Give the folder or zip of OpenPose's *_keypoints.json files, or a JSON list of MediaPipe landmarks."


@dataclass
class _Track:
    # Points (points, 3) of x, y and confidence, by frame.
    sightings: dict[int, Array] = field(default_factory=dict)
    last_frame: int = 0
    prominence: float = 0


def read_openpose_folder(folder: Path, dancer: int | None) -> Keypoints:
    return _from_frame_files({file.name: file.read_bytes for file in folder.iterdir()}, dancer)


def read_openpose_zip(path: Path, dancer: int | None) -> Keypoints:
    with open_zip(path, MAX_UNPACKED_MEGABYTES) as archive:
        files = {PurePath(name).name: partial(archive.read, name) for name in archive.namelist()}
        try:
            return _from_frame_files(files, dancer)
        except ZIP_DAMAGE as error:
            raise BadInputError(f"It is damaged: {error}.", "Zip the folder again.") from error


def read_json(path: Path, dancer: int | None) -> Keypoints:
    stored = _parsed(read_text(path).encode(), "It")
    frames = stored.get("frames") if isinstance(stored, dict) else stored
    if not isinstance(frames, list) or not frames:
        raise BadInputError("It holds one frame at most.", _FIX)
    if isinstance(frames[0], dict) and "people" in frames[0]:
        return _follow({number: _people(frame) for number, frame in enumerate(frames)}, dancer)
    try:
        poses = [_landmarks(frame) for frame in frames]
        missing = np.full(max((pose.shape for pose in poses), key=np.prod), np.nan)
        values = np.stack([pose if pose.size else missing for pose in poses])
        fps = float(stored["fps"]) if isinstance(stored, dict) and "fps" in stored else None
    except (TypeError, KeyError, ValueError, AttributeError) as error:
        raise BadInputError("Its frames are not lists of points with x and y.", _FIX) from error
    keypoints = Keypoints.of_array(values)
    return Keypoints(keypoints.points, keypoints.names, keypoints.confidence, fps)


def _landmarks(frame: Any) -> Array:
    if isinstance(frame, dict):
        frame = next((frame[key] for key in _LANDMARK_KEYS if frame.get(key)), None)
    if frame and isinstance(frame[0], list) and any(isinstance(point, dict) for point in frame[0]):
        # MediaPipe's Tasks API gives a list of people.
        frame = frame[0]
    found = [point for point in frame or [] if point]
    if not found:
        return np.zeros(0, np.float32)
    if isinstance(found[0], dict):
        axes = [axis for axis in _AXES if any(point.get(axis) is not None for point in found)]
        return np.array([[(point or {}).get(axis) for axis in axes] for point in frame], np.float32)
    return np.array([point or [None] * len(found[0]) for point in frame], np.float32)


def _from_frame_files(files: Mapping[str, Callable[[], bytes]], dancer: int | None) -> Keypoints:
    matches = [match for name in files if (match := OPENPOSE_FRAME.fullmatch(name))]
    if not matches:
        raise BadInputError("It holds no OpenPose frame.", _FIX)
    if len(videos := sorted({match[1] for match in matches})) > 1:
        raise BadInputError(
            f"It mixes the frames of {videos[0]} and {videos[1]}.", "Give each its own folder."
        )
    return _follow(
        {
            int(match[2]): _people(_parsed(files[match[0]](), match[0]))
            for match in track(matches, "Reading OpenPose frames")
        },
        dancer,
    )


def _parsed(content: bytes, name: str) -> Any:
    try:
        # Python writes a missing number as NaN, which JSON lacks.
        return orjson.loads(content.replace(b"NaN", b"null"))
    except orjson.JSONDecodeError as error:
        raise BadInputError(f"{name} is cut short or is not JSON: {error}.", "Export it again.") from error


def _people(frame: Any) -> list[Array]:
    try:
        flat = [
            person.get("pose_keypoints_2d") or person.get("pose_keypoints") or []
            for person in frame["people"]
        ]
        people = [np.array(numbers, np.float32).reshape(-1, 3) for numbers in flat]
    except (TypeError, KeyError, ValueError, AttributeError) as error:
        raise BadInputError("A frame does not list people with pose_keypoints_2d.", _FIX) from error
    # OpenPose itself writes zeros for a point that it missed.
    people = [np.where(np.isfinite(person).all(axis=1, keepdims=True), person, 0) for person in people]
    return [person for person in people if (person[:, 2] > 0).sum() >= 4]


def _follow(frames: dict[int, list[Array]], dancer: int | None) -> Keypoints:
    """One person's points. OpenPose lists the people of each frame in no order."""
    first, length = min(frames), max(frames) - min(frames) + 1
    check_length(length / MAX_FPS)
    sizes = {len(person) for people in frames.values() for person in people}
    if len(sizes) != 1:
        raise BadInputError(
            "It holds no person, or mixes two models.", "Run OpenPose on a video of a dancer."
        )
    tracks = _tracks(frames)
    chosen = max(tracks, key=lambda each: each.prominence)
    if dancer is not None:
        dancers = sorted((each for each in tracks if each.prominence > chosen.prominence / 4), key=_usual_x)
        if dancer > len(dancers):
            raise BadInputError(
                f"It shows {len(dancers)} dancers, not {dancer}.",
                "Choose one of those, counted from the left.",
            )
        chosen = dancers[dancer - 1]
    values = np.zeros((length, sizes.pop(), 3), np.float32)
    for frame, person in chosen.sightings.items():
        values[frame - first] = person
    return Keypoints(values[..., :2], layout_of(values[..., :2]), values[..., 2])


def _tracks(frames: dict[int, list[Array]]) -> list[_Track]:
    tracks: list[_Track] = []
    recent: list[_Track] = []
    for frame, people in sorted(frames.items()):
        recent = [each for each in recent if frame - each.last_frame < _FORGOTTEN_AFTER_FRAMES]
        pairs = sorted(
            # A track that has lasted keeps its person when a stray detection lands nearer.
            (distance + 0.2 / len(each.sightings), at, number)
            for at, each in enumerate(recent)
            for number, person in enumerate(people)
            if (distance := _distance(each.sightings[each.last_frame], person)) < _SAME_PERSON
        )
        owners: dict[int, int] = {}
        for _, at, number in pairs:
            if number not in owners and at not in owners.values():
                owners[number] = at
        for number, person in enumerate(people):
            if number not in owners:
                tracks.append(_Track())
                recent.append(tracks[-1])
            owner = recent[owners.get(number, -1)]
            owner.sightings[frame], owner.last_frame = person, frame
            owner.prominence += _height(person) * float(person[:, 2].mean())
    return tracks


def _height(person: Array) -> float:
    return float(np.ptp(person[person[:, 2] > 0, :2], axis=0).max())


def _distance(earlier: Array, person: Array) -> float:
    both = (earlier[:, 2] > 0) & (person[:, 2] > 0)
    if not both.any():
        return float("inf")
    apart = np.linalg.norm(earlier[both, :2] - person[both, :2], axis=1).mean()
    return float(apart / max(_height(earlier), _height(person), 1e-6))


def _usual_x(each: _Track) -> float:
    return float(np.median([person[person[:, 2] > 0, 0].mean() for person in each.sightings.values()]))
