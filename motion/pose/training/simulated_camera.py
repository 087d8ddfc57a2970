"""A recording as the product would read it from one phone: a simulated detector, then the real refiner."""

from dataclasses import replace

import numpy as np
import torch

from motion.clip import Motion, resample
from motion.pose.landmarks import FPS, Sighting
from motion.pose.refining import refine
from motion.pose.training.bodies import marked
from motion.pose.training.filming import film
from motion.rotations import joint_rotations
from motion.skeleton import Array

FOCAL = 1024  # Pixels, as `refine` takes it to be for a picture 1280 across.


def sighting_of(rays: Array, metres: Array, confidence: Array) -> Sighting:
    pixels = rays * (FOCAL, -FOCAL) + (640, 360)
    return Sighting(np.arange(len(rays)) / FPS, pixels, confidence, metres * (1, -1, -1), (1280, 720))


def simulated(body: Array) -> Sighting:
    """The faults that the refiner was trained on."""
    observed, _ = film(torch.from_numpy(body)[None], share_with_depth=1)
    return sighting_of(observed.rays[0], observed.metres[0], observed.confidence[0])


def through_camera(motion: Motion, seed: int) -> Motion:
    torch.manual_seed(seed)
    joints = resample(motion, FPS).joints
    found = refine(simulated(marked(joint_rotations(joints), joints[:, 0]).astype(np.float32)))
    # A real detector is never quite sure, and that is how its recordings are told from motion capture.
    return replace(found, confidence=found.confidence.clip(max=0.9))
