"""When each moment of the dance was due: by the song, by the student's own music, or by her steady pulse.

Everything here is the student's time, in counts of about her own length, at each `place` of the dance.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d, median_filter

from motion.skeleton import Array

Stretches = NDArray[np.intp]

# In counts. A moment is on the pulse within about the first, and near it within the second.
_ON, _NEAR = 0.07, 0.2
_END_COUNTS, _DRIFT_COUNTS = 2, 25
# A pulse is likelier if it is the reference's own, or if she starts and ends on it.
_SAME_TEMPO_FAVOUR, _ENDS_FAVOUR = 1.5, 1.2
_UNBROKEN_SHARE = 0.65
# Further from the song than this, she is dancing to another part of it, or not to it at all.
_SONG_REACH, _MUSIC_DRIFT = 1.5, 2.5
# Nearer to the off-beat than this, it may be the beat that was heard wrongly.
_SURE_PHASE = 0.4


class TimedBy(StrEnum):
    SONG = "song"
    MUSIC = "music"
    MOVEMENT = "movement"


@dataclass(frozen=True)
class Heard:
    """What the student's recording hears, in its own seconds."""

    # Where both hear one song: the second at which the reference's recording would start.
    song_start: float | None = None
    beats: Array | None = None
    # Whether the reference's counts fall on the beats of its music, and so should fall on hers.
    on_the_beat: bool = False


class Track(NamedTuple):
    """When the student danced each place, and how well the movement there tells the time, from 0 to 1."""

    places: Array
    found: Array
    weights: Array
    # The slope that her times would have at the reference's own tempo.
    same_tempo: float


class Line(NamedTuple):
    times: Array
    slope: float
    # How much of the dance keeps to it, with its favour.
    support: float
    holds_both_ends: bool


def steady_pulse(track: Track, stretches: Stretches) -> Line:
    """The even pulse that most of the dance keeps to. It starts afresh with each unbroken stretch."""
    places, found, weights, same_tempo = track
    danced = np.flatnonzero(stretches >= 0)
    told = weights[danced].cumsum() * (places[1] - places[0])
    head, tail = danced[told < _END_COUNTS], danced[told > told[-1] - _END_COUNTS]
    slopes = {_usual_slope(places, found, stretches): 1.0}
    if told[-1] > 3 * _END_COUNTS:
        slopes[
            float((found[tail].mean() - found[head].mean()) / (places[tail].mean() - places[head].mean()))
        ] = 1
    slopes[same_tempo] = _SAME_TEMPO_FAVOUR
    lines = []
    for slope, favour in slopes.items():
        offsets = found - slope * places
        centres = offsets.copy()
        for stretch in np.unique(stretches[danced]):
            own = stretches == stretch
            centres[own] = _commonest(offsets[own], weights[own])
        off = offsets - centres
        ends = all(np.median(np.abs(off[end])) < _NEAR for end in (head, tail))
        support = np.average(np.exp(-0.5 * (off[danced] / _ON) ** 2), weights=weights[danced])
        support *= favour * (_ENDS_FAVOUR if ends else 1)
        # Where she did not dance, the pulse runs on from the nearest moment at which she did.
        lines.append(
            Line(np.interp(places, places[danced], centres[danced]) + slope * places, slope, support, ends)
        )
    return _drifting(max(lines, key=lambda line: line.support), track, stretches)


def rejoined(track: Track, stretches: Stretches) -> Stretches:
    """As one stretch, if she fell behind and caught up: that leaves nothing out."""
    if stretches.max() < 1:
        return stretches
    danced = np.flatnonzero(stretches >= 0)
    broken, whole = (steady_pulse(track, each) for each in (stretches, np.minimum(stretches, 0)))
    near = np.abs(track.found - whole.times)[danced].max() < _MUSIC_DRIFT
    if not (whole.holds_both_ends and near and whole.support > _UNBROKEN_SHARE * broken.support):
        return stretches
    rows = np.arange(len(stretches))
    return np.where((rows >= danced[0]) & (rows <= danced[-1]), 0, -1)


def by_song(pulse: Array, stretches: Stretches, song: Array, count: float) -> Array | None:
    """`song` is when the song reaches each place, and `count` the length of its count."""
    due = song.copy()
    for stretch in np.unique(stretches[stretches >= 0]):
        behind = (pulse - song)[stretches == stretch] / count
        if np.ptp(behind) > _MUSIC_DRIFT:
            return None
        # After a skip or a pause she is some whole counts from the song, and is told of that once.
        if abs(np.median(behind)) > _SONG_REACH or stretch != stretches.max():
            due[stretches == stretch] += np.round(np.median(behind)) * count
    return due


def by_beats(
    pulse: Array, stretches: Stretches, places: Array, beats: Array, on_the_beat: bool
) -> Array | None:
    """None unless she dances to these beats: one a count, or two, or one in two counts."""
    danced = stretches >= 0
    if len(beats) < 4 or np.mean((pulse[danced] > beats[0] - 1) & (pulse[danced] < beats[-1] + 1)) < 0.8:
        return None
    spare = len(places)
    beats = np.pad(beats, spare, "reflect", reflect_type="odd")
    numbers = np.arange(len(beats))
    heard = np.interp(pulse, beats, numbers)
    rate = _usual_slope(places, heard, stretches)
    a_count = min((0.5, 1, 2, 3), key=lambda each: abs(rate / each - 1))
    if abs(rate / a_count - 1) > 0.03:
        return None
    due, step = pulse.copy(), min(a_count, 1)
    for stretch in np.unique(stretches[danced]):
        own = stretches == stretch
        start = float(np.median(heard[own] - a_count * places[own])) / step
        if on_the_beat and abs(start - round(start)) < _SURE_PHASE:
            start = round(start)
        due[own] = np.interp(start * step + a_count * places[own], numbers, beats)
    return due


def _usual_slope(places: Array, found: Array, stretches: Stretches) -> float:
    rows_a_count = 1 / (places[1] - places[0])
    slopes = [np.empty(0)]
    for counts in (2, 4, 6, 8, 10):
        span = round(counts * rows_a_count)
        unbroken = (stretches[span:] == stretches[:-span]) & (stretches[span:] >= 0)
        slopes.append((found[span:] - found[:-span])[unbroken] / counts)
    return max(float(np.median(every)), 0.25) if len(every := np.concatenate(slopes)) else 1.0


def _commonest(offsets: Array, weights: Array) -> float:
    bins = ((offsets - offsets.min()) / (_ON / 4)).astype(int)
    peak = gaussian_filter1d(np.bincount(bins, weights), 6, mode="constant").argmax()
    distances = np.abs(bins - peak)
    return float(np.median(offsets[distances <= max(4 * _NEAR / _ON, distances.min())]))


def _drifting(line: Line, track: Track, stretches: Stretches) -> Line:
    """Over many phrases without music, nobody keeps one tempo."""
    times, window = line.times.copy(), round(_DRIFT_COUNTS / (track.places[1] - track.places[0]))
    for stretch in np.unique(stretches[stretches >= 0]):
        off = (track.found - line.times)[stretches == stretch]
        if len(off) > 1.5 * window:
            times[stretches == stretch] += median_filter(off, window, mode="mirror")
    return line._replace(times=times)
