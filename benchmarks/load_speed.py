"""How fast load is scored: through the command, for many phrases, and live over a WebSocket.

python benchmarks/load_speed.py AISTPP
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from motion.clip import Motion
from motion.counts import joints_by_count
from motion.formats.aistpp import parse_name, read_sequence
from motion.load.scoring import score_motion, score_phrases
from motion.recognition.dataset import open_data_set
from teach.load_streams import Stream, score_latest


def timed(work, times=1):
    seconds = []
    for _ in range(times):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return float(np.median(seconds))


def command(file, *options):
    line = [sys.executable, "-m", "dancekg", "load", file, "--json", *options]
    done = subprocess.run(
        line, check=True, capture_output=True, env=os.environ | {"DANCEKG_HOME": str(file.parent)}
    )
    assert json.loads(done.stdout)[0]["score"] > 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("aistpp", type=Path)
    with open_data_set(parser.parse_args().aistpp) as data:
        files = [f for f in data.files if "_sFM_" in f.name and f.name not in (data.ignored or ())][:20]
        takes = [read_sequence(file.content(), parse_name(file.name)) for file in files]
    joints = np.concatenate([take.joints for take in takes])
    with tempfile.TemporaryDirectory() as folder:
        for seconds in (10, 3600):
            file = Path(folder) / f"{seconds}.npz"
            np.savez(file, joints=np.resize(joints, (60 * seconds, 24, 3)), fps=60)
            spent = timed(lambda file=file: command(file))
            megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
            print(
                f"dancekg load, {seconds} s at 60 frames a second, no tempo given: {spent:.2f} s "
                f"({seconds / spent:.0f} times real time), at most {megabytes:.0f} MB"
            )
    whole = Motion(joints, 60)
    print(f"Scoring alone: {whole.seconds / timed(lambda: score_motion(whole), 3):.0f} times real time")
    phrases = np.stack([joints_by_count(take)[at : at + 8] for take in takes for at in range(0, 50, 2)])
    print(f"{len(phrases)} phrases: {1000 * timed(lambda: score_phrases(phrases, 110), 3):.0f} ms")

    frames = joints[::2].tolist()
    for count in (1, 30):
        streams = [Stream("benchmark", 30) for _ in range(count)]
        for stream in streams:
            stream.add(frames[:120])
        spent = timed(lambda streams=streams: score_latest([s.add(frames[120:126]) for s in streams]), 30)
        print(f"An update of 6 frames to each of {count} streams: {1000 * spent:.1f} ms in all")


if __name__ == "__main__":
    main()
