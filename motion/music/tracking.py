"""Tempo and beats: the run of beats that best meets the onsets while its tempo changes least."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import irfft, rfft
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, uniform_filter1d

from motion.music.spectra import FPS, PITCH_STEP, Spectra
from motion.skeleton import Array

_TEMPI = np.geomspace(50, 230, 400)
# Most dance music is within an octave of this tempo, which decides between half and double time.
USUAL_BPM, _OCTAVES = 112, 0.8
_STRETCH = 8 * FPS
# The first mel band of each register. A rhythm repeats in each, drum by drum.
_REGISTERS = (0, 2, 5, 10, 18, 28)
# What a change of tempo from one beat to the next costs, in free time and in strict time.
_SUPPLE, _STIFF = 50, 1000


@dataclass(frozen=True, eq=False)
class Pulse:
    """`onsets` is how like a beat each frame sounds. `echo` (stretches, lags) is how the sound repeats.

    `clarity` is how regular the onsets are for a few seconds at a time: under 0.16 by chance.
    """

    onsets: Array
    echo: Array
    clarity: float

    @cached_property
    def steadiness(self) -> float:
        """From 0 for free time to 1 for one tempo throughout."""
        overall = _support(self.echo.mean(axis=0, keepdims=True), 0.5).max()
        return float(np.clip((overall - 0.12) / 0.18, 0, 1))

    def tempo(self, usual: float | None = None) -> float:
        """With a `usual` tempo, such as a dance's own, the nearest way of counting wins more firmly."""
        support = np.maximum(_support(self.echo, 0.5 * self.steadiness), 0) ** 2
        # Summed over near tempi, so that one which wanders still adds up.
        support = np.sqrt(gaussian_filter1d(support.mean(axis=0), 2 + 8 * (1 - self.steadiness)))
        octaves = np.log2(_TEMPI / (usual or USUAL_BPM)) / (0.6 if usual else _OCTAVES)
        return float(_TEMPI[np.argmax(support * np.exp(-0.5 * octaves**2))])

    def strength(self, beats: Array) -> Array:
        """The onset at each of these seconds, where 1 is what any moment has."""
        near = maximum_filter1d(self.onsets, 5)
        frames = np.minimum(np.rint(beats * FPS).astype(int), len(near) - 1)
        return np.asarray(near[frames] / (near.mean() + 1e-9))


def pulse_of(spectra: Spectra) -> Pulse:
    rises = gaussian_filter1d(spectra.rises, 1.5, axis=0)
    anywhere = _peaks(rises.sum(axis=1))
    # Cymbals like the off-beat, so the bass, the loud notes and a change of chord count for more.
    bass = _growth(np.linalg.norm(spectra.mel[:, :3], axis=1, keepdims=True))
    onsets = anywhere + 0.5 * bass + 0.5 * _growth(spectra.mel**0.6)
    change = np.interp(np.arange(len(onsets)), np.arange(len(spectra.held)) * PITCH_STEP, _new_notes(spectra))
    onsets = _peaks(onsets * np.clip(change / (change.mean() + 1e-9), 0.3, 3))

    near, lags = _echo(np.sqrt(anywhere)[None], _STRETCH // 2), np.arange(9, 70)
    regular = (near[:, lags] + maximum_filter1d(near, 3, axis=1)[:, 2 * lags]).max(axis=1) / 2
    registers = _peaks(np.add.reduceat(rises, _REGISTERS, axis=1).T)
    return Pulse(onsets, _echo(registers, _STRETCH), float(np.quantile(regular, 0.7)))


def _growth(bands: Array) -> Array:
    return _peaks(np.maximum(np.gradient(gaussian_filter1d(bands, 1.5, axis=0), axis=0), 0).sum(axis=1))


def _peaks(signal: Array) -> Array:
    """What stands above its surroundings, on a scale that follows the last and the next few seconds."""
    peaks = np.maximum(signal - uniform_filter1d(signal, FPS // 2), 0)
    power = uniform_filter1d(peaks**2, 6 * FPS) + 0.1 * np.mean(peaks**2, axis=-1, keepdims=True)
    return np.asarray(peaks / np.sqrt(np.maximum(power, 1e-12)), np.float32)


def _echo(signals: Array, size: int) -> Array:
    """The joint autocorrelation of `signals` in each stretch of `size` frames: (stretches, size)."""
    stretches = sliding_window_view(signals, min(size, signals.shape[1]), axis=1)[:, :: size // 4]
    power = sum(np.abs(rfft(each - each.mean(axis=1, keepdims=True), 2 * size)) ** 2 for each in stretches)
    echo = irfft(power)[:, :size]
    return np.asarray(echo / (echo[:, :1] + 0.05 * echo[:, 0].mean() + 1e-9))


def _new_notes(spectra: Spectra) -> Array:
    chroma = uniform_filter1d(spectra.chroma, 5, axis=0)
    chroma = np.pad(chroma / (np.linalg.norm(chroma, axis=1, keepdims=True) + 1e-9), ((3, 3), (0, 0)), "edge")
    return np.asarray(np.linalg.norm(chroma[6:] - chroma[:-6], axis=1))


def _support(echo: Array, halves: float) -> Array:
    """How well each stretch repeats by the beats, bars and half beats of each tempo: (stretches, tempi)."""

    def after(beats: float) -> Array:
        return echo[:, np.minimum(np.rint(beats * 60 * FPS / _TEMPI).astype(int), _STRETCH - 1)]

    in_four, in_three = after(2) + after(4) + after(8) / 2, (after(2) + 3 * after(3) + after(6)) / 2
    bars = np.maximum(in_four, 0.9 * in_three)
    support = (after(1) + bars + halves * np.maximum(after(0.5), 0)) / (3.5 + halves)
    half, one, two = (after(n) / np.maximum(1 - n * 60 * FPS / _TEMPI / _STRETCH, 0.1) for n in (0.5, 1, 2))
    # Half beats that sound just like the beats, as a metronome's do, are the beats.
    return np.asarray(support * np.where(half > np.maximum(0.94 * np.maximum(one, two), 0.8), 0.55, 1))


def track_beats(pulse: Pulse, bpm: float) -> Array:
    """The second of each beat, through the whole sound, pauses included."""
    home = 60 * FPS / bpm
    periods = np.unique(np.rint(home * np.geomspace(0.68, 1.5, 64)).astype(int))
    stiffness = _SUPPLE * (_STIFF / _SUPPLE) ** pulse.steadiness
    change = (stiffness * np.log(periods[:, None] / periods) ** 2).astype(np.float32)
    # A steady tempo falls between two whole numbers of frames, and must be free to use both.
    change[np.abs(periods[:, None] - periods) == 1] *= 0.25
    stray = 2 * (1 + 9 * pulse.steadiness) * np.log(periods / home) ** 2
    gain = pulse.onsets**0.75
    gain -= gain.mean()
    frames, lead, columns = len(gain), int(periods[-1]), np.arange(len(periods))
    # onward[t, p] is the best score of a run with a beat at frame t whose next beat is periods[p] later.
    onward = np.zeros((lead + frames, len(periods)), np.float32)
    came_by = np.zeros(onward.shape, np.uint8)
    for start in range(0, frames, periods[0]):
        now = np.arange(start, min(start + periods[0], frames))
        arrived = (onward[lead + now[:, None] - periods, columns] + gain[now, None] - stray).astype(
            np.float32
        )
        options = arrived[:, None, :] - change
        came_by[lead + now] = best = options.argmax(axis=2)
        onward[lead + now] = np.take_along_axis(options, best[..., None], axis=2)[..., 0]
    past_the_end = np.arange(-lead, 0)[:, None] + periods >= 0
    last, period = np.unravel_index(
        np.where(past_the_end, onward[-lead:], -np.inf).argmax(), (lead, len(periods))
    )
    frame, found = frames - lead + int(last), []
    while frame >= 0:
        found.append(frame)
        period = came_by[lead + frame, period]
        frame -= int(periods[period])
    return _evened(np.array(found[::-1]) / FPS)


def _evened(beats: Array) -> Array:
    """Without the jitter of whole frames. A real change of tempo moves a beat further, and stays."""
    if len(beats) < 3:
        return beats
    padded = np.pad(beats, 8, "reflect", reflect_type="odd")
    even = gaussian_filter1d(padded, 2)[8:-8]
    return np.asarray(np.maximum(beats + np.clip(even - beats, -0.015, 0.015), 0))
