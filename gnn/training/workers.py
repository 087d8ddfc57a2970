"""Data-parallel training: processes on this machine that add up their gradients through torch.distributed."""

import os
import socket
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import torch
from torch import Tensor, distributed

from runtime.errors import UnavailableError
from runtime.progress import task

# The longest that one worker waits for another, which may be gathering examples.
_PATIENCE = timedelta(minutes=10)


@dataclass(frozen=True)
class Worker:
    """Worker 0 is the calling process. It alone saves."""

    rank: int = 0
    count: int = 1

    def add_up(self, values: Tensor) -> Tensor:
        """In place, with the same tensor of every other worker."""
        if self.count > 1:
            try:
                distributed.all_reduce(values)
            except RuntimeError as error:
                raise UnavailableError(
                    "A training worker stopped, most likely for lack of memory.",
                    "Train again with fewer workers.",
                ) from error
        return values

    def add_gradients(self, weights: Sequence[Tensor]) -> None:
        """In one call, and the same in every worker, though one had no batch."""
        gradients = [torch.zeros_like(weight) if weight.grad is None else weight.grad for weight in weights]
        total = self.add_up(torch.cat([gradient.ravel() for gradient in gradients]))
        for weight, gradient in zip(
            weights, torch.split(total, [each.numel() for each in weights]), strict=True
        ):
            weight.grad = gradient.view_as(weight)


@contextmanager
def workers(count: int, work: Callable[[Worker], object]) -> Iterator[Worker]:
    """Start `count` - 1 processes on `work`, which the caller must do too, as the worker that it is given."""
    if count == 1:
        yield Worker()
        return
    threads = max(1, torch.get_num_threads() // count)
    with tempfile.TemporaryDirectory() as folder:
        meeting, spawn = Path(folder) / "meeting", torch.multiprocessing.get_context("spawn")
        others = [
            spawn.Process(target=_help, args=(work, Worker(rank, count), meeting, threads), daemon=True)
            for rank in range(1, count)
        ]
        try:
            with task("Starting the workers"):
                for process in others:
                    process.start()
            with _joined(Worker(0, count), meeting, threads) as worker:
                yield worker
        finally:
            for process in (process for process in others if process.pid):
                process.terminate()
                process.join()


def _help(work: Callable[[Worker], object], worker: Worker, meeting: Path, threads: int) -> None:
    try:
        with _joined(worker, meeting, threads):
            work(worker)
    except (UnavailableError, KeyboardInterrupt):
        return  # Worker 0 says what happened.


@contextmanager
def _joined(worker: Worker, meeting: Path, threads: int) -> Iterator[Worker]:
    # Unset, gloo listens on the address of the host's name. The first interface is the loopback.
    os.environ["GLOO_SOCKET_IFNAME"] = socket.if_indextoname(1)
    if torch.cuda.is_available():
        torch.cuda.set_device(worker.rank % torch.cuda.device_count())
    distributed.init_process_group(
        "gloo", meeting.as_uri(), timeout=_PATIENCE, world_size=worker.count, rank=worker.rank
    )
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield worker
    finally:
        torch.set_num_threads(before)
        distributed.destroy_process_group()
