"""A simulated camera and pose detector, with the faults that real ones have."""

import math

import torch
from torch import Tensor
from torch.nn.functional import interpolate

from motion.pose.features import Observed, aimed_at
from motion.pose.landmarks import FPS, MIRRORED, NAMES, both
from motion.pose.network import FEET, Estimate
from motion.skeleton import JOINT_COUNT

_POINTS = len(NAMES)
_HIPS, _SHOULDERS = both("hip"), both("shoulder")
_HANGS_FROM = {"shoulder": "hip", "ear": "shoulder", "elbow": "shoulder", "wrist": "elbow", "index": "wrist"}
_HANGS_FROM |= {"knee": "hip", "ankle": "knee", "heel": "ankle", "foot_index": "ankle"}
_PARENT = {
    child: parent
    for part in _HANGS_FROM
    for child, parent in zip(both(part), both(_HANGS_FROM[part]), strict=True)
}
_PARENT[0] = both("ear")[0]
# Points to bones, and back.
_TO_BONES = torch.eye(_POINTS)
_TO_BONES[list(_PARENT), list(_PARENT.values())] = -1
_TO_POINTS: Tensor = torch.linalg.inv(_TO_BONES).round()


def _by_part(usual: float, **parts: float) -> Tensor:
    values = torch.full((_POINTS,), float(usual))
    for part, value in parts.items():
        values[both(part)] = value
    return values


_UNSTEADINESS = _by_part(1, shoulder=0.8, index=1.4, ankle=1.2, heel=1.6, foot_index=1.8)
_DEPTH_ERROR = _by_part(0.25, hip=0.2, shoulder=0.5, elbow=1, wrist=1, knee=1, ankle=1, foot_index=0.5)
_LIMBS = [both("elbow", "wrist", "index"), both("knee", "ankle", "heel", "foot_index")]
# What is hidden together: a limb from some point outwards, both legs' ends, the head, a point, everything.
_HIDDEN_TOGETHER = torch.stack(
    [
        torch.zeros(_POINTS).index_fill(0, torch.tensor(group), 1)
        for group in [
            *(limb[side + start :: 2] for limb in _LIMBS for side in (0, 1) for start in (0, 0, 2, 2)),
            *(_LIMBS[1][2:], [0, *both("ear")], [0], both("ear")[:1], both("ear")[1:]),
            *([point] for point in _SHOULDERS + _HIPS + both("knee", "elbow")),
        ]
    ]
)


def _uniform(low: float, high: float, *shape: int) -> Tensor:
    return low + (high - low) * torch.rand(*shape)


def _drift(clips: int, frames: int, channels: int, period: int) -> Tensor:
    """Noise (clips, frames, channels) of about unit size that changes over `period` frames."""
    knots = 1.2 * torch.randn(clips, channels, frames // period + 3)
    start = int(torch.randint(period, ()))
    return interpolate(knots, scale_factor=period, mode="linear")[..., start : start + frames].mT


def _spans(clips: int, frames: int, count: int, rate: float, longest: int) -> Tensor:
    """(clips, frames, count): in each column at most one span, of mostly short length."""
    length = longest ** torch.rand(clips, 1, count)
    start = torch.rand(clips, 1, count) * (frames + length) - length
    now = torch.arange(frames)[:, None]
    return (now >= start) & (now < start + length) & (torch.rand(clips, 1, count) < rate)


def _turn(axis: int, radians: Tensor) -> Tensor:
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrix = torch.eye(3).repeat(*radians.shape, 1, 1)
    matrix[..., first, first] = matrix[..., second, second] = radians.cos()
    matrix[..., second, first], matrix[..., first, second] = radians.sin(), -radians.sin()
    return matrix


def _aimed_at(directions: Tensor) -> Tensor:
    return torch.from_numpy(aimed_at(directions.numpy()))


def _another_build(points: Tensor) -> Tensor:
    """Points around the hips, with other lengths of limb and widths of shoulder and hip."""
    clips = len(points)
    stretch = torch.randn(clips, 1, _POINTS, 1)
    stretch = 1 + 0.035 * (stretch + stretch[:, :, MIRRORED])
    built = _TO_POINTS @ ((_TO_BONES @ points) * stretch)
    for left, right in (_HIPS, _SHOULDERS):
        wider = 0.035 * torch.randn(clips, 1, 1) * (points[:, :, left] - points[:, :, right])
        built[:, :, left] += wider
        built[:, :, right] -= wider
    return built


def _camera(pelvis: Tensor) -> tuple[Tensor, Tensor]:
    """Its rotation from world axes (clips, frames, 3, 3), and its place (clips, 1, 3)."""
    clips, frames = pelvis.shape[:2]
    distance = 2.2 * 4 ** torch.rand(clips, 1)
    # Most people face the camera, and so do the recordings.
    around = torch.where(
        torch.rand(clips, 1) < 0.4, 0.4 * torch.randn(clips, 1), _uniform(-3.2, 3.2, clips, 1)
    )
    height = torch.where(
        torch.rand(clips, 1) < 0.85, _uniform(0.1, 1.9, clips, 1), _uniform(1.9, 3, clips, 1)
    )
    middle = pelvis.mean(dim=1, keepdim=True)
    place = middle + torch.stack(
        [distance * around.sin(), height - middle[..., 1], distance * around.cos()], -1
    )
    handheld = (torch.rand(clips, 1, 1) < 0.35) * torch.rand(clips, 1, 1)
    shake = handheld * (0.04 * _drift(clips, frames, 3, 40) + 0.004 * _drift(clips, frames, 3, 5))
    angles = shake + torch.randn(clips, 1, 3) * torch.tensor([0.08, 0.15, 0.04])
    held = _turn(2, angles[..., 2]) @ _turn(0, angles[..., 0]) @ _turn(1, angles[..., 1])
    return held @ _aimed_at(middle - place), place


def film(bodies: Tensor, share_with_depth: float = 0.65) -> tuple[Observed, Estimate]:
    """What a detector reports of marked `bodies` (clips, frames, 24 + points, 3), and the truth."""
    clips = len(bodies)
    joints, points = bodies[:, :, :JOINT_COUNT], bodies[:, :, JOINT_COUNT:]
    pelvis, hips = joints[:, :, 0], points[:, :, _HIPS].mean(dim=2)
    camera, place = _camera(pelvis)
    centre = ((hips - place)[:, :, None] @ camera.mT)[:, :, 0]
    aim = _aimed_at(centre)
    view = aim @ camera
    step = torch.diff(joints, dim=1)
    step = torch.cat([step[:, :1], step], dim=1)
    truth = Estimate(
        (joints - pelvis[:, :, None]) @ view.mT,
        view[..., 1],
        (step[:, :, :1] @ view.mT)[:, :, 0],
        joints[..., 1].amin(dim=2, keepdim=True).clamp(min=0),
        (step[:, :, FEET].norm(dim=-1) * FPS < 0.3).float(),
    )

    found, confidence = _detected(_another_build(points - hips[:, :, None]) @ view.mT)
    seen = found @ aim + centre[:, :, None]
    # The lens is never known, only guessed.
    rays = seen[..., :2] / (-seen[..., 2:]).clamp(min=0.5) * (0.2 * torch.randn(clips, 1, 1, 1)).exp()
    with_depth = torch.rand(clips, 1, 1) < share_with_depth
    # 2D detectors drop much of what they cannot see, and many mark no hands or feet.
    lacking = torch.where(
        torch.rand(clips, 1, 1) < 0.5, _by_part(0, heel=1, foot_index=1), _by_part(0, index=1)
    )
    lacking = torch.maximum(lacking, _by_part(0, index=1) * (torch.rand(clips, 1, 1) < 0.8))
    dropped = (lacking > 0) | ((confidence < 1) & (torch.rand(clips, 1, _POINTS) < 0.5))
    dropped[..., _HIPS] = False
    confidence = confidence * (with_depth | ~dropped)
    metres = _depth_guess(found, confidence) * with_depth[..., None]
    return Observed(rays.numpy(), metres.numpy(), confidence.numpy()), truth


def _detected(points: Tensor) -> tuple[Tensor, Tensor]:
    """Points in view axes, moved across the picture as a detector errs, and its confidence."""
    clips, frames = points.shape[:2]

    def drift(period: int) -> Tensor:
        return _drift(clips, frames, 2 * _POINTS, period).reshape(clips, frames, _POINTS, 2)

    def hidden(rate: float, longest: int) -> Tensor:
        return _spans(clips, frames, len(_HIDDEN_TOGETHER), rate, longest).float() @ _HIDDEN_TOGETHER > 0

    troubled = torch.rand(clips, 1, 1) < 0.6
    doubtful = hidden(0.07, 3 * frames) & troubled
    missing = hidden(0.04, 2 * frames) & troubled
    missing |= _spans(clips, frames, 1, 0.2, 15)
    missing[:, frames // 2, _HIPS] = False

    speed = torch.diff(points[..., :2], dim=1, prepend=points[:, :1, :, :2]).norm(dim=-1, keepdim=True)
    quality = _uniform(0.3, 1.4, clips, 1, 1, 1)
    shaky = 0.003 * 10 ** (torch.rand(clips, 1, 1, 1) ** 1.5)
    jitter = torch.randn(clips, frames, _POINTS, 2) * (shaky + 0.08 * speed)
    error = quality * (0.009 * drift(6) + 0.009 * drift(40) + 0.15 * speed * drift(3)) + jitter
    error = error * _UNSTEADINESS[:, None] * (1 + 2.5 * doubtful[..., None])
    # Clothes move both points of a pair alike, the hips most of all.
    bias = torch.randn(clips, 1, _POINTS)
    error[..., 1] += (bias + bias[..., MIRRORED]) * _by_part(0.008, hip=0.02)
    astray = hidden(0.03, 6) & troubled
    error += astray[..., None] * _uniform(0, 0.25, clips, 1, 1, 1) * torch.randn(clips, 1, 1, 2)
    found = torch.cat([points[..., :2] + error, points[..., 2:]], dim=-1)

    # Left and right get confused for a moment: in the legs, or in the whole body.
    legs, whole = (_spans(clips, frames, 1, rate, 8) for rate in (0.15, 0.07))
    swapped = whole | (legs & torch.isin(torch.arange(_POINTS), torch.tensor(_LIMBS[1])))
    found = torch.where(swapped[..., None], found[:, :, MIRRORED], found)
    return found, torch.where(doubtful, 0.3, 1.0) * ~missing


def _depth_guess(points: Tensor, confidence: Tensor) -> Tensor:
    """MediaPipe's world points: good across the picture, poor in depth, and leaning towards the camera."""
    clips, frames = points.shape[:2]
    bones = _TO_BONES @ (points - points[:, :, _HIPS].mean(dim=2, keepdim=True))
    slow = 0.045 * _drift(clips, frames, _POINTS, 7) + 0.04 * _drift(clips, frames, _POINTS, 50)
    bias = torch.randn(clips, 1, _POINTS)
    error = slow + 0.03 * torch.randn(clips, frames, _POINTS) + 0.045 * (bias + bias[..., MIRRORED])
    error = error * _DEPTH_ERROR * _uniform(0.5, 1.4, clips, 1, 1) * (1 + (confidence < 1))
    depth = bones[..., 2] * _uniform(0.65, 1.25, clips, 1, _POINTS) + error + _by_part(0, ankle=-0.04)
    across = 0.012 * _drift(clips, frames, 2 * _POINTS, 10) + 0.012 * torch.randn(clips, 1, 2 * _POINTS)
    across = bones[..., :2] * _uniform(0.8, 1.1, clips, 1, _POINTS, 1) + across.reshape(
        clips, frames, _POINTS, 2
    )
    lean = math.radians(5) + 0.12 * torch.randn(clips, 1) + 0.04 * _drift(clips, frames, 1, 8)[..., 0]
    guess = _TO_POINTS @ torch.cat([across, depth[..., None]], dim=-1) @ _turn(0, lean).mT
    # Now and then the depth is merely noisy, so that the refiner learns to use good depth when it has it.
    plain = points + _uniform(0.005, 0.04, clips, 1, 1, 1) * torch.randn_like(points) * torch.tensor(
        [0, 0, 1]
    )
    guess = guess.lerp(
        plain, (torch.rand(clips, 1, 1, 1) < 0.15) * _uniform(0.6, 1.2, clips, 1, 1, 1).clamp(max=1)
    )
    return guess - guess[:, :, _HIPS].mean(dim=2, keepdim=True)
