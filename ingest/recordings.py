"""A recording's arrays in the workspace. The graph holds their address in the property `arrays`."""

from typing import Any

import numpy as np

from motion.clip import Motion
from runtime.workspace import Workspace


def store_recording(workspace: Workspace, motion: Motion) -> str:
    arrays: dict[str, Any] = {"joints": motion.joints, "fps": np.array(motion.fps)}
    if (motion.confidence < 1).any():
        arrays["confidence"] = motion.confidence
    if motion.beats is not None:
        arrays["beats"] = motion.beats
    return workspace.put_arrays(arrays)


def load_recording(workspace: Workspace, address: str) -> Motion:
    arrays = workspace.get_arrays(address)
    return Motion(arrays["joints"], arrays["fps"].item(), arrays.get("confidence"), arrays.get("beats"))
