"""A recording's arrays in the workspace. The graph holds their address in the property `arrays`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg.records import Entity
from motion.clip import Motion
from motion.feedback.aligning.hearing import Sound
from motion.learning.bones import bone_directions
from motion.load.model import LoadModel, load_model
from motion.load.scoring import by_count, edges_of, mean_load, tick_loads
from motion.recognition.recognizer import Recognizer, load_recognizer
from motion.recognition.signature import phrase_embeddings, signature_of
from motion.recognition.windows import windows_of_bones
from motion.skeleton import Array
from runtime.workspace import Workspace

Arrays = dict[str, NDArray[Any]]


def store_recording(workspace: Workspace, motion: Motion, sound: Sound | None = None) -> str:
    return workspace.put_arrays(recording_arrays(motion) | (sound.arrays if sound else {}))


def recording_arrays(motion: Motion) -> Arrays:
    arrays: Arrays = {"joints": motion.joints, "fps": np.array(motion.fps)}
    if (motion.confidence < 1).any():
        arrays["confidence"] = motion.confidence
    if motion.beats is not None:
        arrays["beats"] = motion.beats
    return arrays | _embeddings(motion, load_recognizer()) | _loads(motion)


def load_recording(workspace: Workspace, address: str) -> Motion:
    return _motion(workspace.get_arrays(address))


def load_embeddings(workspace: Workspace, address: str, recognizer: Recognizer) -> Arrays:
    """`embedding`, `sidedness` and `phrase_embeddings`. Those that another model made are made afresh."""
    arrays = workspace.get_arrays(address)
    if arrays.get("embedded_by") != recognizer.version:
        return _embeddings(_motion(arrays), recognizer)
    return {name: arrays[name] for name in ("embedding", "sidedness", "phrase_embeddings")}


def stored_load(arrays: Arrays, counts: slice | None = None, model: LoadModel | None = None) -> float | None:
    """Of the whole recording, or of some counts. Loads that another model gave are scored afresh."""
    model = model or load_model()
    current = arrays.get("scored_by") == model.version
    return mean_over(arrays["loads"] if current else tick_loads([_motion(arrays)], model)[0], arrays, counts)


def mean_over(ticks: Array, arrays: Arrays, counts: slice | None) -> float | None:
    return mean_load(ticks if counts is None else by_count(ticks, edges_of(_motion(arrays)))[counts])


def with_load(entity: Entity, loads: Iterable[float | None]) -> Entity:
    """Its property `load` is the mean of those that are known."""
    return replace(entity, properties={**entity.properties, "load": mean_load(np.array(list(loads), float))})


def _loads(motion: Motion) -> Arrays:
    return {"loads": tick_loads([motion])[0], "scored_by": np.array(load_model().version)}


def _motion(arrays: Arrays) -> Motion:
    return Motion(arrays["joints"], arrays["fps"].item(), arrays.get("confidence"), arrays.get("beats"))


def _embeddings(motion: Motion, recognizer: Recognizer) -> Arrays:
    return vars(signature_of(windows_of_bones(bone_directions(motion)), recognizer)) | {
        "phrase_embeddings": phrase_embeddings(motion, recognizer),
        "embedded_by": np.array(recognizer.version),
    }
