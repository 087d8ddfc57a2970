"""Sentence embeddings. Each text is encoded once, and kept in the workspace under a digest of its content."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from runtime.errors import UnavailableError
from runtime.progress import task
from runtime.registry import device, shared_model
from runtime.workspace import Workspace

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
DIMENSIONS = 384
_MODEL_FILES = ["*.json", "vocab.txt", "model.safetensors"]
# Progress is told, and a cancelled job stops, only between commits.
_TEXTS_A_COMMIT = 64


def encode_texts(texts: Sequence[str], workspace: Workspace, *, keep: bool = True) -> NDArray[np.float32]:
    """One row of unit length for each text: (texts, DIMENSIONS). The model reads the first 256 tokens.

    Without `keep` nothing is added to the cache, which searches would fill without end.
    """
    with closing(_open_cache(workspace)) as cache:
        vectors = _look_up(cache, texts)
        # Texts of like length share a batch, so that little of it is padding.
        if missing := sorted(set(texts) - vectors.keys(), key=lambda text: (len(text), text)):
            vectors |= _encode_into(cache if keep else None, missing)
    joined = bytearray().join(vectors[text] for text in texts)
    return np.frombuffer(joined, dtype=np.float32).reshape(len(texts), DIMENSIONS)


def cached_vectors(texts: Sequence[str], workspace: Workspace) -> dict[str, NDArray[np.float32]]:
    """Those of `texts` that were encoded before. The model is not loaded."""
    with closing(_open_cache(workspace)) as cache:
        return {text: np.frombuffer(vector, np.float32) for text, vector in _look_up(cache, texts).items()}


def _look_up(cache: sqlite3.Connection, texts: Sequence[str]) -> dict[str, bytes]:
    return {
        text: vector
        for text in dict.fromkeys(texts)
        for (vector,) in cache.execute("SELECT vector FROM texts WHERE digest = ?", (_digest(text),))
    }


def _encode_into(cache: sqlite3.Connection | None, texts: list[str]) -> dict[str, bytes]:
    vectors: dict[str, bytes] = {}
    with task("Encoding texts", len(texts)) as progress:
        model = shared_model(MODEL, _load_model)
        for start in range(0, len(texts), _TEXTS_A_COMMIT):
            batch = texts[start : start + _TEXTS_A_COMMIT]
            rows = model.encode(batch, normalize_embeddings=True, show_progress_bar=False)
            vectors |= {text: row.astype(np.float32).tobytes() for text, row in zip(batch, rows, strict=True)}
            if cache:
                with cache:
                    cache.executemany(
                        "INSERT OR IGNORE INTO texts VALUES (?, ?)", [(_digest(t), vectors[t]) for t in batch]
                    )
            progress.advance(len(batch))
    return vectors


def _digest(text: str) -> bytes:
    return hashlib.sha256(f"{MODEL}\0{text}".encode()).digest()


def _open_cache(workspace: Workspace) -> sqlite3.Connection:
    cache = sqlite3.connect(workspace.folder("cache") / "texts.sqlite", timeout=60)
    cache.execute("CREATE TABLE IF NOT EXISTS texts (digest BLOB PRIMARY KEY, vector BLOB NOT NULL)")
    return cache


def _load_model() -> Any:
    folder = model_folder()

    from sentence_transformers import SentenceTransformer
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    return SentenceTransformer(str(folder), device=device(), local_files_only=True)


def model_folder() -> Path:
    """The hub is asked only while the model is not whole on disk."""
    import huggingface_hub
    from huggingface_hub.utils.tqdm import disable_progress_bars

    huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True
    disable_progress_bars()
    needed = ["model.safetensors", "config.json", "modules.json", "tokenizer.json", "1_Pooling/config.json"]
    cached = [huggingface_hub.try_to_load_from_cache(MODEL, name) for name in needed]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    try:
        return Path(huggingface_hub.snapshot_download(MODEL, allow_patterns=_MODEL_FILES, token=False))
    except Exception as error:
        # The hub's client raises the errors of whichever HTTP library its release uses.
        raise UnavailableError(
            f"The text model {MODEL} (90 MB) is not on this machine and could not be fetched "
            f"({type(error).__name__}).",
            "Connect to huggingface.co once, set HF_ENDPOINT to a mirror, or point HF_HOME at a copy.",
        ) from error
