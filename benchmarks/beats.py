"""How often the beat is found: from the movement of AIST++, and in music with annotated beats.

python benchmarks/beats.py AISTPP_FOLDER [--music FOLDER]
"""

import argparse
from pathlib import Path

import numpy as np

from motion.beats import movement_beats
from motion.clip import cut
from motion.formats.aistpp import parse_name, read_sequence
from motion.music.analysis import music_beats
from motion.recognition.dataset import open_data_set

TEMPO_TOLERANCE = 0.04
BEAT_TOLERANCE_SECONDS = 0.07


def from_movement(folder: Path) -> None:
    chance = np.random.default_rng(0)
    outcomes: dict[str, list[tuple[bool, bool, bool]]] = {}
    with open_data_set(folder) as data:
        for file in data.files:
            if file.name in (data.ignored or ()):
                continue
            name = parse_name(file.name)
            motion, period = read_sequence(file.content(), name), 60 / name.bpm
            # Every sequence starts on a beat, so a random start is cut off.
            start = int(chance.uniform(0, period) * motion.fps) / motion.fps
            beats = movement_beats(cut(motion, start, motion.seconds))
            ratio = period / np.median(np.diff(beats))
            tempo = abs(ratio - 1) < TEMPO_TOLERANCE
            octave = any(abs(ratio / multiple - 1) < TEMPO_TOLERANCE for multiple in (0.5, 1, 2))
            offsets = np.abs(((beats + start) / period + 0.5) % 1 - 0.5)
            part = "tuning dancers" if name.fold == 0 else "other dancers"
            outcomes.setdefault(part, []).append((tempo, octave, tempo and np.median(offsets) < 0.25))
    for part, rows in outcomes.items():
        tempo, octave, phase = np.mean(rows, axis=0)
        print(f"{part} ({len(rows)}): tempo {tempo:.1%}, or an octave off {octave:.1%}, in phase {phase:.1%}")


def from_music(folder: Path) -> None:
    for annotation in sorted(folder.glob("*.beats")):
        true, found = np.loadtxt(annotation, ndmin=2)[:, 0], music_beats(annotation.with_suffix(".flac"))
        hits = (np.abs(true[:, None] - found).min(axis=1) < BEAT_TOLERANCE_SECONDS).sum()
        print(f"{annotation.stem}: F-measure {2 * hits / (len(true) + len(found)):.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("aistpp", type=Path)
    parser.add_argument("--music", type=Path)
    options = parser.parse_args()
    from_movement(options.aistpp)
    if options.music:
        from_music(options.music)
