"""One copy of each model in a process, for the API and the command line alike."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, TypeVar, cast

Model = TypeVar("Model")

_loaded: dict[str, tuple[Hashable, Any]] = {}
_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def shared_model(name: str, load: Callable[[], Model], version: Hashable = None) -> Model:
    """The model called `name`, loaded on first use and again whenever `version` changes."""
    with _locks[name]:
        if name not in _loaded or _loaded[name][0] != version:
            _loaded[name] = (version, load())
        return cast(Model, _loaded[name][1])


@cache
def device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"
