"""Finding a dancer's points in a video, in a process of its own.

MediaPipe logs from C++ straight to standard error, and a broken file can crash a decoder. Neither
should reach the user's terminal or take the server down.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from motion.pose.detector import Detector
from motion.pose.following import follow
from motion.pose.frames import Picture, open_video
from motion.pose.landmarks import LOOKS_A_SECOND, Sighting
from motion.pose.legs import follow_legs
from runtime.errors import BadInputError, LimitError, UnavailableError
from runtime.files import require_file
from runtime.progress import task

MAX_MEGABYTES = 8192


def sight_dancer(
    path: Path, dancer: int | None = None, meanwhile: Callable[[], object] = dict, legs: bool = False
) -> Sighting:
    """`meanwhile` runs in this process while the worker starts on the video. `legs` looks for legs alone."""
    require_file(path, MAX_MEGABYTES)
    if dancer is not None and dancer < 1:
        raise BadInputError(f"There is no dancer {dancer}.", "Count from the left, starting at 1.")
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        result = Path(folder) / "sighting.npz"
        command = [
            sys.executable,
            "-P",
            "-m",
            __name__,
            str(path),
            "legs" if legs else str(dancer or 0),
            str(result),
        ]
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, env=environment) as worker:
            try:
                _relay(worker, path.name, meanwhile)
            except BaseException:
                worker.kill()
                raise
        if worker.returncode:
            log.seek(0)
            last_words = log.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise UnavailableError(
                f"Pose estimation stopped on {path.name} (status {worker.returncode}: {last_words}).",
                "Export the video as H.264 MP4. If every video fails, run `make setup` again.",
            )
        with np.load(result) as saved:
            width, height = saved["image_size"].tolist()
            return replace(Sighting(**saved), image_size=(width, height))


def _relay(worker: "subprocess.Popen[bytes]", name: str, meanwhile: Callable[[], object]) -> None:
    with task(f"Finding the dancer in {name}") as progress:
        for line in worker.stdout or ():
            match json.loads(line):
                case {"seconds": seconds, "of": total}:
                    progress.total = total
                    progress.advance(seconds - progress.done)
                case {"code": code, "cause": cause, "fix": fix}:
                    raise (LimitError if code == LimitError.code else BadInputError)(cause, fix)
                case {"opened": True}:
                    meanwhile()


def _report(**message: object) -> None:
    print(json.dumps(message), flush=True)


def _read_ahead(pictures: Iterator[tuple[float, Picture]]) -> Generator[tuple[float, Picture], None, None]:
    """Decode the next picture on another core while this one is looked at."""
    with ThreadPoolExecutor(1) as decoder:
        coming = decoder.submit(next, pictures, None)
        while picture := coming.result():
            coming = decoder.submit(next, pictures, None)
            yield picture


def _work(path: Path, whom: str, result: Path) -> None:
    with open_video(path) as video:

        def pictures() -> Iterator[tuple[float, Picture]]:
            for index, (seconds, picture) in enumerate(video.pictures(LOOKS_A_SECOND)):
                if index == 0:
                    _report(opened=True)
                if index % 5 == 0:
                    _report(seconds=seconds, of=video.seconds)
                yield seconds, picture

        with closing(_read_ahead(pictures())) as ahead:
            found = (
                follow_legs(Detector(), ahead)
                if whom == "legs"
                else follow(Detector(), ahead, int(whom) or None)
            )
            np.savez(result, **asdict(found))


if __name__ == "__main__":
    try:
        _work(Path(sys.argv[1]).absolute(), sys.argv[2], Path(sys.argv[3]).absolute())
    except (BadInputError, LimitError) as error:
        _report(code=error.code, cause=error.cause, fix=error.fix)
