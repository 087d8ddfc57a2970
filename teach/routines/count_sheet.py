"""The count sheet, as a page to print and as plain text."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import groupby

from motion.steps.sequences.room import Room
from teach.routines.floor_plan import floor_plans
from teach.routines.summary import Kind, Phrase, RoutineSummary, Step, clock

LOAD_CAVEAT = "Load, from 0 to 100, is an estimate of how demanding the movement is."
_STYLE = """
body { font: 11pt/1.35 system-ui, sans-serif; color: #111; }
@media screen { body { max-width: 48rem; margin: 1.5rem auto; padding: 0 1rem } }
h1 { font-size: 1.5em; margin: 0; overflow-wrap: anywhere }
p { margin: 0.3em 0 }
table { border-collapse: collapse; width: 100%; margin: 1em 0 }
th, td { text-align: left; vertical-align: top; padding: 0.15em 0.6em 0.15em 0 }
thead th { border-bottom: 2px solid }
tbody { border-top: 1px solid #bbb; break-inside: avoid }
tbody.section { border-top: 2px solid }
tbody th, .counts { white-space: nowrap; font-variant-numeric: tabular-nums }
.name { width: 100%; overflow-wrap: anywhere }
small { color: #555; font-weight: normal }
.plans { display: grid; grid-template-columns: 1fr 1fr; gap: 1em }
.plans svg { break-inside: avoid }
@page { margin: 15mm }
"""


def counts_of(step: Step, size: int) -> str:
    """Such as "1–4", or "from 5" for a figure that runs on into the next phrase."""
    last = step.count + step.counts - 1
    return f"from {step.count}" if last > size else f"{step.count}–{last}" if step.counts > 1 else str(last)


def sheet_text(summary: RoutineSummary) -> str:
    lines = [summary.name, summary.facts, *summary.notes]
    size = summary.phrases[0].counts
    for phrase in summary.phrases:
        lines += [
            "",
            f"Phrase {phrase.number}, {clock(phrase.start)}, {_about(phrase)}, load {phrase.load:.0f}",
        ]
        for step in phrase.steps:
            more = "; ".join(filter(None, (step.timing, step.variant, step.floorcraft, step.cue)))
            lines.append(f"  {counts_of(step, size):7} {step.name}{f' ({more})' if more else ''}")
        lines += ["          The figure runs on."] * (not phrase.steps)
    return "\n".join([*lines, "", _legend(summary), ""])


def sheet_page(summary: RoutineSummary) -> str:
    timed = summary.kind is Kind.FIGURES
    headings = ("Phrase", "Load", "Counts", *(("Figure", "Timing") if timed else ("Movement",)))
    steps = [step for phrase in summary.phrases for step in phrase.steps]
    numbers = {step.start: f"{number}. " for number, step in enumerate(steps, 1) if summary.room}
    size = summary.phrases[0].counts
    bodies = (
        f"<tbody{' class=section' * (place == 0)}>{_rows(phrase, size, timed, numbers)}</tbody>"
        for _, section in groupby(summary.phrases, key=lambda phrase: phrase.section)
        for place, phrase in enumerate(section)
    )
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(summary.style)}: {escape(summary.name)}</title><style>{_STYLE}</style>",
            f"<h1>{escape(summary.name)}</h1>",
            *(f"<p>{escape(line)}</p>" for line in (summary.facts, *summary.notes)),
            f"<table><thead><tr>{''.join(f'<th>{heading}</th>' for heading in headings)}</tr></thead>",
            *bodies,
            f"</table><p><small>{_legend(summary)}</small></p>",
            *(_plans(summary.room, steps) if summary.room else ()),
            "</html>",
        ]
    )


def _legend(summary: RoutineSummary) -> str:
    return "LF and RF are the left and right foot. " * (summary.kind is Kind.MOTION) + LOAD_CAVEAT


def _plans(room: Room, steps: Sequence[Step]) -> list[str]:
    return [f"<h2>The floor: {room}</h2><div class=plans>", *floor_plans(room, steps), "</div>"]


def _about(phrase: Phrase) -> str:
    return f"section {phrase.section}" + (f", as phrase {phrase.repeats}" if phrase.repeats else "")


def _rows(phrase: Phrase, size: int, timed: bool, numbers: Mapping[float, str]) -> str:
    rows = [
        f"<td class=counts>{counts_of(step, size)}</td><td class=name>{numbers.get(step.start, '')}"
        + escape(", ".join(filter(None, (step.name, step.variant))))
        + (f" <i>{escape(step.floorcraft)}</i>" if step.floorcraft else "")
        + (f" <small>{escape(step.cue)}</small>" if step.cue else "")
        + "</td>"
        + f"<td class=counts>{escape(step.timing)}</td>" * timed
        for step in phrase.steps
    ] or [f"<td></td><td colspan={1 + timed}><small>The figure runs on.</small></td>"]
    rows[0] = (
        f"<th rowspan={len(rows)}>{phrase.number} <small>at {clock(phrase.start)}"
        f"<br>{_about(phrase)}</small></th>"
        f"<td rowspan={len(rows)}>{phrase.load:.0f}</td>{rows[0]}"
    )
    return "".join(f"<tr>{row}</tr>" for row in rows)
