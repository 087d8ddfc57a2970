"""A `map` that runs on a Ray cluster when DANCEKG_RAY_ADDRESS names one, and otherwise in this process.

DanceKG joins a cluster and never starts one: Ray's head asks the clouds' metadata addresses where it runs,
even with usage reports off. docs/reference/scaling.md has the way to start one that does not.
"""

import logging
import os
import socket
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from runtime.errors import BadInputError, UnavailableError
from runtime.registry import shared_model

Item = TypeVar("Item")
Result = TypeVar("Result")

SETTING = "DANCEKG_RAY_ADDRESS"
# The second keeps Ray from finding this machine's address by a UDP connect to a public one.
QUIET = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
TASKS_AHEAD_PER_CORE = 2


def parallel_map(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The results, lazily and in order. `function` must pickle, and must change nothing in this process."""
    address = os.environ.get(SETTING)
    return _on_cluster(address, function, items) if address else map(function, items)


def _on_cluster(address: str, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    ray, call = shared_model("ray", lambda: _join(address), address)
    ahead = TASKS_AHEAD_PER_CORE * max(int(ray.cluster_resources().get("CPU", 1)), 1)
    # Sent to each machine once, however many items there are.
    shared = ray.put(function)
    running: deque[Any] = deque()
    try:
        for item in items:
            running.append(call.remote(shared, item))
            if len(running) >= ahead:
                yield ray.get(running.popleft())
        while running:
            yield ray.get(running.popleft())
    except ray.exceptions.RayTaskError as error:
        raise error.cause from error
    except ray.exceptions.RayError as error:
        raise UnavailableError(
            f"The Ray cluster at {address} failed: {type(error).__name__}.", "See `ray status` and its logs."
        ) from error
    finally:
        for task in running:
            ray.cancel(task)


def _join(address: str) -> tuple[Any, Any]:
    _require_listening(address)
    os.environ.update(QUIET)
    try:
        import ray
    except ImportError as error:
        raise UnavailableError(
            f"{SETTING} is set, and Ray is not installed.", 'In DanceKG\'s folder, run: pip install ".[ray]"'
        ) from error
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, RuntimeError) as error:
        raise UnavailableError(
            f"The Ray cluster at {address} cannot be joined: {error}",
            "Run DanceKG on one of its machines, with the same Python and Ray.",
        ) from error
    return ray, ray.remote(_call)


def _require_listening(address: str) -> None:
    """Ray would retry for minutes, and would take the word "local" as leave to start a cluster."""
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or int(port) > 65535:
        raise BadInputError(f"{SETTING} is {address!r}.", "Give the head's HOST:PORT, or unset it.")
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
    except OSError as error:
        raise UnavailableError(
            f"No Ray cluster answers at {address}.", f"Start it, or unset {SETTING}."
        ) from error


def _call(function: Callable[[Item], Result], item: Item) -> Result:
    return function(item)
