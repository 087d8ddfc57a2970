"""What is kept of a sound as it streams past: its mel bands, its notes and how long they hold."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.fft import rfft
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from motion.music.song import MEL_BANDS
from motion.skeleton import Array

RATE = 16_000
FPS = 100
# Pitch needs a longer window than timing does, and is taken at every fifth frame.
PITCH_STEP = 5
_HOP = RATE // FPS
_WINDOW, _PITCH_WINDOW = 512, 2048
_LOWEST_NOTE, _HIGHEST_NOTE = 100, 2500


@dataclass(frozen=True, eq=False)
class Spectra:
    """`mel` is (frames, MEL_BANDS) of magnitudes. `chroma` (steps, 12) and `held` (steps,) are coarser.

    `held` is how alike the spectrum's peaks are to those of a moment before, from 0 to 1.
    """

    mel: Array
    chroma: Array
    held: Array

    @property
    def seconds(self) -> float:
        return len(self.mel) / FPS

    @cached_property
    def loudness(self) -> Array:
        """Each frame's amplitude, where a sine at full scale is about 1."""
        return np.asarray(np.linalg.norm(self.mel, axis=1))

    @cached_property
    def rises(self) -> Array:
        """How much each band has just grown: (frames, MEL_BANDS)."""
        # The floor follows the music's level, so that a quiet passage counts, but hiss in a pause does not.
        level = uniform_filter1d(self.loudness, 4 * FPS) + 0.1 * self.loudness.mean() + 1e-9
        bands = np.log1p(self.mel / (0.03 * level[:, None]))
        rises: Array = np.zeros_like(bands)
        rises[1:-1] = np.maximum(bands[2:] - maximum_filter1d(bands, 2, axis=0)[:-2], 0)
        return rises


def spectra_of(blocks: Iterable[Array]) -> Spectra:
    """From the blocks (1, samples) of a sound at `RATE`."""
    mel_bank, note_bins, note_bank = _mel_bank(), *_note_bank()
    short, long = (np.hanning(size).astype(np.float32) * 4 / size for size in (_WINDOW, _PITCH_WINDOW))
    margin = (_PITCH_WINDOW - _WINDOW) // 2
    mel, chroma, held = [np.empty((0, MEL_BANDS), np.float32)], [np.empty((0, 12))], [np.empty(0)]
    earlier = np.zeros((2, len(note_bins)), np.float32)
    for windows in _windows(blocks):
        mel.append(np.sqrt(np.abs(rfft(windows[:, margin:-margin] * short)) ** 2 @ mel_bank))
        tones = np.sqrt(np.abs(rfft(windows[::PITCH_STEP] * long)[:, note_bins]))
        peaks = np.maximum(tones - uniform_filter1d(tones, 9, axis=1), 0)
        chroma.append(peaks @ note_bank)
        peaks -= uniform_filter1d(peaks, 9, axis=1)
        peaks = np.concatenate([earlier, peaks / (np.linalg.norm(peaks, axis=1, keepdims=True) + 1e-9)])
        held.append((peaks[2:] * peaks[:-2]).sum(axis=1))
        earlier = peaks[-2:]
    return Spectra(np.concatenate(mel), np.concatenate(chroma), np.concatenate(held))


def _windows(blocks: Iterable[Array]) -> Iterator[Array]:
    """The samples around each frame, in batches of whole steps."""
    edge = np.zeros((1, _PITCH_WINDOW // 2), np.float32)
    waiting = edge[0]
    for block in chain(blocks, [edge]):
        waiting = np.concatenate([waiting, block[0]])
        frames = ((len(waiting) - _PITCH_WINDOW) // _HOP + 1) // PITCH_STEP * PITCH_STEP
        if frames > 0:
            yield sliding_window_view(waiting, _PITCH_WINDOW)[: frames * _HOP : _HOP]
            waiting = waiting[frames * _HOP :]


def _mel_bank() -> Array:
    mels = np.log1p(np.fft.rfftfreq(_WINDOW, 1 / RATE) / 700)
    centres, width = np.linspace(0, mels[-1], MEL_BANDS + 2, retstep=True)
    return np.asarray(np.maximum(1 - np.abs(mels[:, None] - centres[1:-1]) / width, 0), np.float32)


def _note_bank() -> tuple[NDArray[np.intp], Array]:
    hertz = np.fft.rfftfreq(_PITCH_WINDOW, 1 / RATE)
    bins = np.flatnonzero((hertz > _LOWEST_NOTE) & (hertz < _HIGHEST_NOTE))
    distance = (12 * np.log2(hertz[bins, None] / 440) - np.arange(12) + 6) % 12 - 6
    return bins, (np.maximum(1 - np.abs(distance), 0) * np.sqrt(200 / hertz[bins, None])).astype(np.float32)
