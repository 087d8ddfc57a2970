"""A small band, for the demo and for tests: music whose beats, bars and sections are known."""

import io
import wave
from dataclasses import dataclass

import numpy as np

from motion.music.song import phrase_counts
from motion.skeleton import Array

RATE = 22_050
# Each section's chords, as semitones above the key, and whether each is minor.
_CHORDS = {
    "A": ((0, False), (9, True), (5, False), (7, False)),
    "B": ((5, False), (7, False), (4, True), (9, True)),
    "C": ((2, True), (10, False), (3, False), (7, False)),
}


@dataclass(frozen=True)
class Piece:
    """Each letter of `form` is a section of `phrases` phrases. B is the loud one, and a dash is a rest.

    `swing` delays the off-beats by that share of a beat. The tempo wanders by up to the share `drift`.
    """

    bpm: float = 112
    metre: int = 4
    form: str = "ABAB"
    phrases: int = 2
    swing: float = 0
    drift: float = 0
    drums: bool = True
    lead_in: float = 0.5
    seed: int = 0

    @property
    def section_counts(self) -> int:
        return self.phrases * phrase_counts(self.metre)

    @property
    def edges(self) -> Array:
        """The second of each beat, then the end of the last."""
        counts = np.arange(len(self.form) * self.section_counts)
        gaps = 60 / self.bpm * (1 + self.drift * np.sin(counts / 4 + self.seed))
        return np.cumsum([self.lead_in, *gaps])

    def sound(self) -> Array:
        edges, key = self.edges, 45 + self.seed % 7
        sound = np.zeros(round((edges[-1] + 3) * RATE))
        hiss = np.random.default_rng(self.seed).normal(size=RATE // 4)
        kick, snare, hat = _kick(), _faded(hiss, 0.04), _faded(np.diff(hiss), 0.012)

        def play(note: Array, second: float, volume: float) -> None:
            start = round(second * RATE)
            sound[start : start + len(note)] += volume * note[: len(sound) - start]

        for count, (second, gap) in enumerate(zip(edges, np.diff(edges), strict=False)):
            section, place = self.form[count // self.section_counts], count % self.section_counts
            if section not in _CHORDS:
                continue
            bar, beat = divmod(place, self.metre)
            root, minor = _CHORDS[section][bar % 4]
            chord = key + root + np.array([0, 4 - minor, 7])
            loud, off_beat = 1.0 if section == "B" else 0.55, second + (0.5 + self.swing) * gap
            tune = np.random.default_rng([self.seed, ord(section), place])
            if beat == 0 or (beat == 2 and self.metre == 4):
                play(_note(chord[beat] - 12, gap), second, loud * (0.5 if beat else 0.7))
            for pitch in chord:
                play(_note(pitch + 12, gap / 2), second, 0.1 * loud)
            for start in (second, off_beat):
                if tune.random() < 0.6:
                    play(
                        _note(tune.choice(chord) + (36 if section == "B" else 24), gap / 3), start, 0.2 * loud
                    )
            if self.drums:
                backbeat = beat % 2 if self.metre % 2 == 0 else beat
                play(snare if backbeat else kick, second, loud * (0.2 if backbeat else 0.8))
                play(hat, second, 0.04 * loud)
                play(hat, off_beat, 0.08 * loud)
        return np.asarray(0.8 * sound[: round((edges[-1] + 0.3) * RATE)] / np.abs(sound).max())

    def wav(self) -> bytes:
        file = io.BytesIO()
        with wave.open(file, "wb") as writer:
            writer.setparams((1, 2, RATE, 0, "NONE", ""))
            writer.writeframes((self.sound() * 32767).astype("<i2").tobytes())
        return file.getvalue()


def _faded(sound: Array, seconds: float) -> Array:
    times = np.arange(len(sound)) / RATE
    fade = np.exp(-times / seconds) * np.minimum(times / 0.004, 1) * np.minimum(times[::-1] / 0.02, 1)
    return np.asarray(sound * fade)


def _note(pitch: int, seconds: float) -> Array:
    phase = (
        2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * np.arange(3 * seconds * RATE, dtype=np.float32) / RATE
    )
    phase = phase.astype(np.float32)
    return _faded(np.sin(phase) + 0.4 * np.sin(2 * phase) + 0.2 * np.sin(3 * phase), seconds)


def _kick() -> Array:
    hertz = 48 + 110 * np.exp(-np.arange(RATE // 4) / RATE / 0.025)
    return _faded(np.sin(2 * np.pi * np.cumsum(hertz) / RATE), 0.07)
