"""What the refiner is shown: points as a camera aimed at the hips would see them, at one size.

Camera and view axes are x right, y up and z towards the viewer, so a ray (x, y) points along (x, y, -1).
"""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import avg_pool1d, normalize

from motion.clip import SEEN
from motion.pose.landmarks import NAMES, both

FEATURES = 7 * len(NAMES) + 6
_HIPS = both("hip")
_BONE_STARTS = both("shoulder", "hip", "knee", "shoulder")
_BONE_ENDS = both("hip", "knee", "ankle", "elbow")
_BONE_METRES = torch.tensor([0.5, 0.4, 0.4, 0.27]).repeat_interleave(2)
_BRIDGED_FRAMES = 8


@dataclass(frozen=True)
class Observed:
    """A point with confidence 0 is missing, whatever numbers stand in its place."""

    rays: Tensor  # (clips, frames, points, 2)
    metres: Tensor  # (clips, frames, points, 3), all zero for 2D keypoints
    confidence: Tensor  # (clips, frames, points)


def aimed_at(directions: Tensor) -> Tensor:
    """Rotations (..., 3, 3) from camera axes to those of a view along each direction (..., 3)."""
    back = normalize(-directions, dim=-1)
    right = normalize(torch.stack([back[..., 2], torch.zeros_like(back[..., 0]), -back[..., 0]], -1), dim=-1)
    return torch.stack([right, torch.linalg.cross(back, right), back], dim=-2)


def smoothed(values: Tensor, frames: int) -> Tensor:
    """The moving mean of (clips, frames, channels) over an odd number of frames."""
    means = avg_pool1d(values.transpose(1, 2), frames, 1, frames // 2, count_include_pad=False)
    return means.transpose(1, 2)


def bridged(values: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
    """(clips, frames, points, axes) with gaps crossed in straight lines, and the frames to a real value."""
    length = values.shape[1]
    now = torch.arange(length)[:, None]
    before = torch.where(present, now, -(10**6)).cummax(1).values
    after = torch.where(present, now, 10**6).flip(1).cummin(1).values.flip(1)
    start, end = torch.where(before < 0, after, before), torch.where(after >= length, before, after)
    share = ((now - start) / (end - start).clamp(min=1)).clamp(0, 1)
    first, last = (
        values.gather(1, at.clamp(0, length - 1)[..., None].expand_as(values)) for at in (start, end)
    )
    return first.lerp(last, share[..., None]), torch.minimum(now - before, after - now)


def describe(observed: Observed) -> tuple[Tensor, Tensor]:
    """Features (clips, frames, FEATURES), and each frame's view (clips, frames, 3, 3)."""
    present = observed.confidence > 0
    rays = observed.rays.nan_to_num()
    directions = torch.cat([rays, -torch.ones_like(rays[..., :1])], dim=-1)
    centre = bridged(directions[:, :, _HIPS], present[:, :, _HIPS])[0].mean(dim=2)
    view = aimed_at(centre)
    turned = directions @ view.transpose(-1, -2)
    flat = turned[..., :2] / (-turned[..., 2:]).clamp(min=0.2)

    whole = present[:, :, _BONE_STARTS] & present[:, :, _BONE_ENDS]
    lengths = (flat[:, :, _BONE_STARTS] - flat[:, :, _BONE_ENDS]).norm(dim=-1)
    sums = smoothed(torch.stack([(lengths * whole).sum(-1), (_BONE_METRES * whole).sum(-1)], -1), 41)
    size = (sums[..., :1] / sums[..., 1:].clamp(min=1e-6)).clamp(min=1e-4)
    size = bridged(size[:, :, None], sums[..., 1:] > 0.05)[0][:, :, 0]

    points = torch.cat([flat / size[..., None], observed.metres.nan_to_num()], dim=-1).clamp(-3, 3)
    points, distance = bridged(points, present)
    points = 2.5 * points * (distance <= _BRIDGED_FRAMES)[..., None]
    heading = normalize(centre, dim=-1)[..., :2]
    features = [
        points.flatten(2),
        (~present).float(),
        (present & (observed.confidence < SEEN)).float(),
        (20 * torch.diff(heading, dim=1, prepend=heading[:, :1]) / size).clamp(-5, 5),
        (5 * (heading - smoothed(heading, 31)) / size).clamp(-5, 5),
        4 * size.clamp(max=1) - 1,
        observed.metres.nan_to_num().flatten(1).any(dim=1).float()[:, None, None].expand_as(size),
    ]
    return torch.cat(features, dim=-1), view
