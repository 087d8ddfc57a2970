"""A style's metre and tempo: what its syllabus says, or else what is usual for its name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from kg.read.catalogue import Entry
from kg.read.snapshot import Snapshot
from kg.styles import usual_name

_SLOWEST, _FASTEST = 40, 300


@dataclass(frozen=True)
class Rhythm:
    """A dance's music: its counts in a bar, its usual tempo, and the counts that a slow takes."""

    metre: int | None = None
    bpm: float | None = None
    slow: int = 2
    # The slowest and the fastest, where a syllabus gives them.
    stated: tuple[int, int] | None = None

    @property
    def tempi(self) -> tuple[int, int] | None:
        return self.stated or ((round(self.bpm * 0.965), round(self.bpm * 1.035)) if self.bpm else None)


# Tango is written in 2/4 and counted in quicks, four to the bar.
_USUAL = {
    "Waltz": Rhythm(3, 87),
    "Viennese Waltz": Rhythm(3, 177),
    "Foxtrot": Rhythm(4, 116),
    "Quickstep": Rhythm(4, 200),
    "Tango": Rhythm(4, 128),
    "Cha Cha": Rhythm(4, 124),
    "Rumba": Rhythm(4, 102),
    "Samba": Rhythm(2, 102, slow=1),
    "Jive": Rhythm(4, 172),
    "Paso Doble": Rhythm(2, 120),
    "Salsa": Rhythm(4, 185),
    "Lindy Hop": Rhythm(4, 155),
}


def style_rhythm(graph: Snapshot, style: Entry, timings: Sequence[str] = ()) -> Rhythm:
    [own] = graph.properties([style.id])
    signature, tempo = (str(own.get(name) or "") for name in ("metre", "tempo"))
    return rhythm_of([style.name, *style.aliases], signature, timings, tempo)


def rhythm_of(
    names: Sequence[str], signature: str = "", timings: Sequence[str] = (), tempo: str = ""
) -> Rhythm:
    """The metre is by a signature such as 3/4, or else the names, or else the figures' timings."""
    rhythm = next((_USUAL[name] for name in map(usual_name, names) if name in _USUAL), Rhythm())
    metre = metre_of(signature)
    if metre and (metre, rhythm.metre) != (2, 4):
        rhythm = replace(rhythm, metre=metre)
    in_threes = sum(bool(re.fullmatch(r"(123|456)+", re.sub(r"\D", "", timing))) for timing in timings)
    if not rhythm.metre and in_threes > len(timings) / 2:
        rhythm = Rhythm(3)
    return _at_tempo(rhythm, tempo.lower())


def metre_of(signature: str) -> int | None:
    written = re.match(r"\s*([2-9]|1[0-2])\b", signature)
    return int(written[1]) if written else None


def _at_tempo(rhythm: Rhythm, written: str) -> Rhythm:
    """`written` is such as "84-90" or "28-30 bars". Ballroom teachers often leave "bars" unsaid."""
    if not (numbers := [int(number) for number in re.findall(r"(?<![\d.,])\d{2,3}(?!\d)", written)]):
        return rhythm
    in_bars = re.search(r"bars?\b|mpm|measures?", written) or max(numbers) < 0.55 * (rhythm.bpm or 0)
    beats = (rhythm.metre or 4) if in_bars and not re.search(r"bpm|beat", written) else 1
    slowest, fastest = min(numbers) * beats, max(numbers) * beats
    if slowest < _SLOWEST or fastest > _FASTEST:
        return rhythm
    is_usual = rhythm.bpm and slowest <= rhythm.bpm <= fastest
    return replace(rhythm, bpm=rhythm.bpm if is_usual else (slowest + fastest) / 2, stated=(slowest, fastest))
