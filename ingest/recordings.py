"""A recording's arrays in the workspace. The graph holds their address in the property `arrays`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from motion.clip import Motion
from motion.recognition.features import bone_directions
from motion.recognition.recognizer import Recognizer, load_recognizer
from motion.recognition.signature import phrase_embeddings, signature_of
from motion.recognition.windows import windows_of_bones
from runtime.workspace import Workspace

Arrays = dict[str, NDArray[Any]]


def store_recording(workspace: Workspace, motion: Motion) -> str:
    return workspace.put_arrays(recording_arrays(motion))


def recording_arrays(motion: Motion) -> Arrays:
    arrays: Arrays = {"joints": motion.joints, "fps": np.array(motion.fps)}
    if (motion.confidence < 1).any():
        arrays["confidence"] = motion.confidence
    if motion.beats is not None:
        arrays["beats"] = motion.beats
    return arrays | _embeddings(motion, load_recognizer())


def load_recording(workspace: Workspace, address: str) -> Motion:
    return _motion(workspace.get_arrays(address))


def load_embeddings(workspace: Workspace, address: str, recognizer: Recognizer) -> Arrays:
    """`embedding`, `sidedness` and `phrase_embeddings`. Those that another model made are made afresh."""
    arrays = workspace.get_arrays(address)
    if arrays.get("embedded_by") != recognizer.version:
        return _embeddings(_motion(arrays), recognizer)
    return {name: arrays[name] for name in ("embedding", "sidedness", "phrase_embeddings")}


def _motion(arrays: Arrays) -> Motion:
    return Motion(arrays["joints"], arrays["fps"].item(), arrays.get("confidence"), arrays.get("beats"))


def _embeddings(motion: Motion, recognizer: Recognizer) -> Arrays:
    return vars(signature_of(windows_of_bones(bone_directions(motion)), recognizer)) | {
        "phrase_embeddings": phrase_embeddings(motion, recognizer),
        "embedded_by": np.array(recognizer.version),
    }
