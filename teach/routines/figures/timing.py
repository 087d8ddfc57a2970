"""How many counts a figure takes, from its spoken timing and its dance's music."""

import re
from dataclasses import dataclass
from itertools import pairwise

MAX_FIGURE_COUNTS = 128


@dataclass(frozen=True)
class Span:
    """`beat` is the count of the bar on which the figure starts, if its timing says."""

    counts: int
    beat: int | None = None


def span_of(timing: str, metre: int, slow: int) -> Span | None:
    """None for a timing that says no length. Of several timings, the first is taken."""
    text = re.split(r"\bor\b|[;\n/]", timing[:500].lower())[0]
    if stated := re.findall(r"(\d{1,3})[ -]*(count|beat|bar|measure)", text):
        # In "4 counts down, 4 up", every number is a length.
        total = sum(map(int, re.findall(r"\d{1,3}", text)))
        return _span(total * (metre if stated[0][1] in ("bar", "measure") else 1))
    text = re.sub(r"\b(?:slow|quick)\b", lambda word: word[0][0], text)
    beats = "".join(word for word in re.findall(r"[\w&]+", text) if re.fullmatch(r"[0-9sqae&]+", word))
    if digits := [int(digit) for digit in re.findall(r"[1-9]", beats)]:
        cycle = -(-max(digits) // metre) * metre
        counts = 1 + sum((after - before) % cycle or cycle for before, after in pairwise(digits))
        return _span(counts, (digits[0] - 1) % metre + 1)
    return _span(-(-(2 * beats.count("s") + beats.count("q")) * slow // 2))


def _span(counts: int, beat: int | None = None) -> Span | None:
    return Span(counts, beat) if 0 < counts <= MAX_FIGURE_COUNTS else None


def counts_in_a_routine(span: Span | None, metre: int, first_beat: int) -> int:
    """A figure's own counts, in a dance whose figures mostly start on `first_beat` of the bar.

    A figure that would leave the next one off its beat is held for the difference.
    """
    if span is None:
        return metre if metre > 2 else 2 * metre
    if first_beat == 1:
        unit = 2 if metre % 2 == 0 else metre
        return -(-span.counts // unit) * unit
    # A cha cha's "4&1 2&3 4&1" shares its first chassé with the figure before.
    shared = (first_beat - (span.beat or first_beat)) % metre
    return max(1, -(-(span.counts - shared) // metre)) * metre
