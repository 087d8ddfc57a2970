"""The published model: one file, replaced atomically, with all that serving needs."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError

from gnn.data.graph import Graph
from gnn.model.dra_gcn import SUMMARIES
from gnn.model.evidence import ANALOGIES, END_FEATURES, FIRST_RULE
from gnn.model.followers import Followers
from gnn.model.level_scorer import KERNELS, LevelScorer
from gnn.model.settings import Settings
from gnn.model.trained import USUAL_SIGN_WEIGHTS, Model, Network
from runtime.errors import BadInputError, UnavailableError
from runtime.files import write_atomically
from runtime.model_file import Arrays, model_bytes, read_model_file
from runtime.workspace import Workspace

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Published:
    model: Model
    graph: Graph
    # What `dancekg train` reported, and a digest of what it was given.
    report: dict[str, Any]
    fingerprint: str
    followers: Followers


def model_path(workspace: Workspace) -> Path:
    return workspace.root / "models" / "links.safetensors"


def write_model(path: Path, published: Published) -> None:
    graph, model = published.graph, published.model
    groups = {
        "graph": vars(graph),
        "modalities": graph.modalities,
        "network": vars(model.network),
        "weights": model.network.weights,
        "levels": vars(model.levels),
        "projections": model.projections,
        "followers": vars(published.followers),
    }
    arrays = {
        f"{group}/{name}": value
        for group, values in groups.items()
        for name, value in values.items()
        if isinstance(value, np.ndarray)
    }
    content = model_bytes(
        arrays,
        FORMAT_VERSION,
        names={f.name: names for f in fields(graph) if isinstance(names := getattr(graph, f.name), list)},
        settings=asdict(model.network.settings),
        sign_weights=model.sign_weights,
        report=published.report,
        fingerprint=published.fingerprint,
    )
    write_atomically(path, content)


def read_model(path: Path) -> Published:
    try:
        arrays, about = read_model_file(path, FORMAT_VERSION)
        if about["format"] == 1:
            arrays, about = _from_format_1(arrays)
        network = Network(
            Settings(**about["settings"]), **_group(arrays, "network/"), weights=_group(arrays, "weights/")
        )
        levels, projections = LevelScorer(**_group(arrays, "levels/")), _group(arrays, "projections/")
        return Published(
            Model(network, tuple(about["sign_weights"]), levels, projections),
            Graph(**about["names"], **_group(arrays, "graph/"), modalities=_group(arrays, "modalities/")),
            about["report"],
            about["fingerprint"],
            Followers(**_group(arrays, "followers/")),
        )
    except BadInputError as error:
        raise UnavailableError(error.cause, "Upgrade DanceKG, or train the model again.") from error
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise UnavailableError(f"The model {path} is damaged.", "Train the model again.") from error


def _group(arrays: Arrays, prefix: str) -> dict[str, Any]:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


def _from_format_1(arrays: Arrays) -> tuple[Arrays, dict[str, Any]]:
    """Its path scorer did the ranking. That is this network without layers, blind to the newer evidence."""
    about, paths = json.loads(arrays["about"].tobytes()), _group(arrays, "paths/")
    shared = END_FEATURES + ANALOGIES
    first = np.insert(paths["first"], [SUMMARIES + shared] * (FIRST_RULE - shared), 0, axis=1)
    relations, features, width = first.shape
    weights = {
        "own": np.concatenate([paths["bias"], first], 1),
        "trust": np.ones(relations),
        "shared": np.zeros((features, width)),
        "bias": np.zeros(width),
        "mean": np.zeros(features),
        "spread": np.ones(features),
        "score": paths["second"] * (about["calibration"]["path_weight"] or 1),
    }
    kernels = arrays["levels/weights"]
    migrated = {
        **{
            name: array
            for name, array in arrays.items()
            if name.startswith(("graph/", "modalities/", "levels/"))
        },
        **{f"weights/{name}": array.astype(np.float32) for name, array in weights.items()},
        **{f"network/{name}": paths[name] for name in ("rules", "confidences")},
        **{f"projections/{name}": array for name, array in _group(arrays, "weights/modalities.").items()},
        "levels/weights": np.insert(kernels, [-1] * (KERNELS + 1 - len(kernels)), 0),
    }
    settings = {"layers": 0, "width": width, "rules": paths["rules"].shape[1]}
    return migrated, about | {"settings": settings, "sign_weights": USUAL_SIGN_WEIGHTS}
