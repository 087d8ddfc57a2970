"""A contact sheet that shows whom the camera followed, and the 3D pose that came of it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from motion.clip import SEEN, Motion
from motion.formats.drawing import draw_frames
from motion.pose.frames import Picture, open_video
from motion.pose.landmarks import FPS, LOOKS_A_SECOND, NAMES, Sighting, both
from motion.pose.video import dancer_in
from motion.skeleton import JOINT_NAMES
from runtime.errors import BadInputError

_COLUMNS = 8
_CELL = (240, 300)
_STROKES = [
    ("shoulder", "elbow"),
    ("elbow", "wrist"),
    ("shoulder", "hip"),
    ("hip", "knee"),
    ("knee", "ankle"),
]


@dataclass(frozen=True)
class Preview:
    sheet: Path
    seconds: float
    seen: dict[str, float]  # The share of frames in which the camera saw each joint.

    def describe(self) -> str:
        hidden = [f"{name.replace('_', ' ')} {share:.0%}" for name, share in self.seen.items() if share < 0.9]
        coverage = (
            f"Seen only part of the time: {', '.join(hidden)}." if hidden else "The whole body was seen."
        )
        return f"Wrote {self.sheet} from {self.seconds:.1f} s of video. {coverage}"


def preview(video: Path, sheet: Path, dancer: int | None = None) -> Preview:
    """Three rows: the video with its points, the pose from the camera, and the pose from the side."""
    if sheet.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise BadInputError(f"{sheet.name} is not a picture's name.", "End it in .png or .jpg.")
    sighting, motion = dancer_in(video, dancer)
    chosen = np.linspace(0, len(sighting.seconds) - 1, _COLUMNS).astype(int).tolist()
    page = Image.new("RGB", (_CELL[0] * _COLUMNS, _CELL[1] * 3))
    with open_video(video) as opened:
        for frame, (_, picture) in enumerate(opened.pictures(LOOKS_A_SECOND)):
            if frame in chosen:
                page.paste(_overlay(picture, sighting, frame), (_CELL[0] * chosen.index(frame), 0))
    # The last picture may fall between the motion's last frame and the next.
    frames = np.minimum((sighting.seconds[chosen] * FPS).round(), len(motion.joints) - 1)
    _paste_poses(page, motion, frames.astype(int).tolist())
    page.save(sheet)
    shares = (motion.confidence >= SEEN).mean(axis=0).tolist()
    return Preview(
        sheet, motion.seconds, {name: round(s, 2) for name, s in zip(JOINT_NAMES, shares, strict=True)}
    )


def _overlay(picture: Picture, sighting: Sighting, frame: int) -> Image.Image:
    points = sighting.pixels[frame]
    found = bool(np.isfinite(points).all())
    corners = points if found else np.array([(0, 0), picture.shape[1::-1]])
    low, high = corners.min(axis=0), corners.max(axis=0)
    scale = max(1e-3, float(((high - low) / _CELL).max()) * (1.4 if found else 1))
    left, top = (low + high - scale * np.array(_CELL)) / 2
    cell = Image.fromarray(picture).transform(
        _CELL, Image.Transform.AFFINE, (scale, 0, left, 0, scale, top), Image.Resampling.BILINEAR
    )
    pen = ImageDraw.Draw(cell)
    for start, end in _STROKES if found else ():
        for bone in zip(both(start), both(end), strict=True):
            colour = "darkorange" if NAMES[bone[0]].startswith("left") else "dodgerblue"
            seen = sighting.confidence[frame, bone].min() >= SEEN
            pen.line(
                ((points[list(bone)] - (left, top)) / scale).ravel().tolist(), colour if seen else "grey", 3
            )
    pen.text((6, 4), f"{sighting.seconds[frame]:.1f} s", "white", stroke_width=2, stroke_fill="black")
    return cell


def _paste_poses(page: Image.Image, motion: Motion, frames: list[int]) -> None:
    for row, degrees in ((1, 0), (2, 90)):
        for column, picture in enumerate(draw_frames(motion.joints[frames], _CELL, degrees)):
            page.paste(Image.fromarray(picture), (_CELL[0] * column, _CELL[1] * row))
