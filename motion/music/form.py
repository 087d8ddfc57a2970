"""From beats to bars, sections and energy."""

from dataclasses import dataclass
from itertools import pairwise
from string import ascii_uppercase

import numpy as np
from scipy.ndimage import gaussian_filter1d

from motion.music.song import Section, phrase_counts
from motion.music.spectra import FPS, PITCH_STEP, Spectra
from motion.skeleton import Array

_LONGEST_SECTION_PHRASES = 16
# Stretches whose bands differ by less than about this many decibels sound alike.
_SAME_SOUND = 1.5


@dataclass(frozen=True, eq=False)
class BeatSounds:
    """A row for each beat: its mel bands in decibels, its notes, its bands' onsets and its busyness."""

    mel: Array
    chroma: Array
    attack: Array
    busy: Array

    @property
    def usual_attack(self) -> float:
        return float(np.abs(self.attack.sum(axis=1)).mean())

    def since(self, beat: int) -> "BeatSounds":
        return BeatSounds(self.mel[beat:], self.chroma[beat:], self.attack[beat:], self.busy[beat:])


def beat_sounds(spectra: Spectra, beats: Array) -> BeatSounds:
    starts = np.maximum(beats - 0.03, 0) * FPS
    ends = np.append(starts[1:], 2 * starts[-1] - starts[-2])
    power = _means(spectra.mel**2, starts, ends)
    chroma = _means(spectra.chroma, starts / PITCH_STEP + 1, ends / PITCH_STEP)
    # Drums alone have no chords, whatever their spectra seem to say.
    tonal = np.clip(spectra.held.mean() / 0.3, 0, 1) ** 2
    return BeatSounds(
        10 * np.log10(power + 1e-4 * power.mean() + 1e-18),
        tonal * chroma / (np.linalg.norm(chroma, axis=1, keepdims=True) + 1e-9),
        _means(spectra.mel, starts, starts + 12) - _means(spectra.mel, starts - 12, starts),
        _means(spectra.rises.mean(axis=1, keepdims=True), starts, ends)[:, 0],
    )


def _means(frames: Array, starts: Array, ends: Array) -> Array:
    first = np.clip(np.rint(starts).astype(int), 0, len(frames) - 1)
    last = np.clip(np.rint(ends).astype(int), first + 1, len(frames))
    return np.array([frames[a:b].mean(axis=0) for a, b in zip(first, last, strict=True)], np.float64)


def _standard(values: Array, least: float) -> Array:
    """In standard deviations, but of no less than `least`, so that a metronome's jitter means nothing."""
    return np.asarray((values - values.mean(axis=0)) / np.maximum(values.std(axis=0), least + 1e-12))


def _change(rows: Array, reach: int) -> Array:
    """How much the `reach` beats from each one differ from as many before it."""
    sums = np.cumsum(np.pad(rows, ((reach + 1, reach), (0, 0)), "reflect"), axis=0)
    here = np.arange(len(rows)) + reach
    return np.asarray(np.linalg.norm(sums[here + reach] - 2 * sums[here] + sums[here - reach], axis=1))


def _downbeat_marks(sounds: BeatSounds) -> Array:
    """A bar tends to start with a new chord and a bass note."""
    harmony = _standard(_change(sounds.chroma, 1), 0.15) + _standard(_change(sounds.chroma, 2), 0.3)
    bass = _standard(sounds.attack[:, :3].sum(axis=1), 0.15 * sounds.usual_attack)
    return harmony + bass + _standard(_change(sounds.mel, 2), 12) / 2


def threeness(sounds: BeatSounds) -> float:
    """Above 0 where the music repeats in threes rather than fours. Past 0.1 either way it is plain."""
    if len(sounds.mel) < 14:
        return 0
    parts = (
        _standard(_downbeat_marks(sounds), 1),
        _standard(sounds.attack, 0.01 * sounds.usual_attack),
        _standard(sounds.mel - gaussian_filter1d(sounds.mel, 4, axis=0), 1),
    )

    def likeness(lag: int) -> float:
        return float(np.mean([(rows[lag:] * rows[:-lag]).mean() for rows in parts]))

    return (likeness(3) + likeness(6) + likeness(9) - likeness(2) - likeness(4) - likeness(8)) / 3


def first_downbeat(sounds: BeatSounds, metre: int) -> int:
    """The position of count 1: the first bar line, or a later one if the sections plainly start there."""
    marks, counts = _downbeat_marks(sounds), phrase_counts(metre)
    accents = _standard(sounds.attack.sum(axis=1), 0.15 * sounds.usual_attack)

    def merit(at: int) -> float:
        # An accent is measured against the bar's other half, so that a backbeat cancels out.
        accent = accents[at::metre].mean() - accents[(at + metre // 2) % metre :: metre].mean()
        # Most music starts on its first beat, which settles a tie.
        return float(marks[at::metre].mean() + 0.5 * accent * (metre % 4 == 0) + 0.4 * (at == 0))

    first = max(range(metre), key=merit)
    if len(marks) < 6 * counts:
        return first
    change = _standard((_change(sounds.mel, counts) / counts) ** 2 / sounds.mel.shape[1], _SAME_SOUND**2)
    bars = range(first, first + counts, metre)
    return max(bars, key=lambda at: change[at + counts : -counts : counts].mean() + 0.3 * (at == first))


def energy_of(sounds: BeatSounds) -> Array:
    """From loudness, in which 12 decibels above the usual is the top, and from how busy the music is."""
    decibels = sounds.mel.mean(axis=1) / 2 + sounds.mel.max(axis=1) / 2
    busy = np.log2((sounds.busy + 1e-3) / (np.median(sounds.busy) + 1e-3))
    energy = gaussian_filter1d((decibels - np.median(decibels)) / 24 + np.clip(busy, -2, 2) / 10, 1.5)
    return np.asarray(np.clip(0.5 + energy - np.median(energy), 0, 1))


def sections_of(sounds: BeatSounds, metre: int) -> tuple[Section, ...]:
    counts, size = len(sounds.mel), phrase_counts(metre)
    phrases = counts // size
    if phrases < 4:
        return (Section(0, counts, "A"),)
    mel, chroma = (rows[: phrases * size].reshape(phrases, size, -1) for rows in (sounds.mel, sounds.chroma))
    # Scaled so that a distance reads as decibels in each band.
    colour = np.hstack([mel.mean(axis=1) / np.sqrt(mel.shape[2]), 2 * chroma.mean(axis=1)])
    sounding = colour[mel.mean(axis=(1, 2)) > np.median(mel.mean(axis=(1, 2))) - 15]
    spread = float(np.sqrt(sounding.var(axis=0).sum()))
    bounds = _boundaries(colour, max(spread, 1.5 * _SAME_SOUND) ** 2)
    kinds: list[Array] = []
    sections = []
    for start, end in pairwise(bounds):
        own = colour[start:end].mean(axis=0)
        distances = [np.linalg.norm(own - kind) for kind in kinds]
        if min(distances, default=np.inf) < max(_SAME_SOUND, 0.6 * spread):
            kind = int(np.argmin(distances))
        else:
            kind = len(kinds)
            kinds.append(own)
        label = ascii_uppercase[kind % 26] + str(kind // 26 or "")
        sections.append(Section(start * size, counts if end == phrases else end * size, label))
    return tuple(sections)


def _boundaries(colour: Array, price: float) -> list[int]:
    """The cuts that leave each section most alike within, at a `price` for each. Even lengths are cheaper."""
    best: list[tuple[float, list[int]]] = [(0, [0])]
    for end in range(1, len(colour) + 1):
        options = []
        for start in range(max(0, end - _LONGEST_SECTION_PHRASES), end):
            unlike = float(colour[start:end].var(axis=0).sum()) * (end - start)
            odd = (end - start) % 2 and start > 0 and end < len(colour)
            options.append((best[start][0] + unlike + price * (1.5 if odd else 1), start))
        cost, start = min(options)
        best.append((cost, [*best[start][1], end]))
    return best[-1][1]
