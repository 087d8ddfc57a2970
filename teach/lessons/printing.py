"""A plan to read: as text for a terminal, or as pages to print, one or two for each lesson."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta
from html import escape
from itertools import accumulate, groupby

from kg.sentences import listed
from motion.steps.footprints import footprints_svg
from teach.charts.figures import figures_in
from teach.lessons.curriculum import Ground, Resource
from teach.lessons.paths import NEXT_IN_SYLLABUS
from teach.lessons.plan import Item, Music, Plan, Section
from teach.services import Services

_FAULTS_SHOWN = 2
_STYLE = """
@page { margin: 13mm }
body { font: 9.5pt/1.3 system-ui, sans-serif; max-width: 48rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 16pt; margin: 0 } h2 { font-size: 13pt; margin: 1.4em 0 0 } p { margin: .25em 0 }
table { border-collapse: collapse; width: 100%; margin-top: .5em } tr { break-inside: avoid }
th, td { text-align: left; vertical-align: top; padding: .25em .7em .25em 0; border-top: 1px solid #ddd }
tr.part > * { border-top: 1.5px solid #444 } tbody th { width: 6.5em }
td.at { white-space: nowrap; width: 1% }
td p { margin: .1em 0 0; white-space: pre-line; overflow-wrap: anywhere } a { color: inherit }
svg { float: right; width: auto; height: auto; max-width: 62mm; max-height: 42mm; margin-left: .6em }
.care, .problem { border-left: 3px solid #b3261e; padding-left: .5em } .problem { font-weight: 600 }
@media print { body { margin: 0; padding: 0; max-width: none } .page { break-before: page } }
"""


@dataclass(frozen=True)
class _Row:
    item: Item
    starts: int
    opens_part: bool
    # A move is described where it is first met in a lesson that teaches it, and otherwise only cued.
    in_full: bool


def as_text(plan: Plan) -> str:
    lines = [plan.title, _particulars(plan), plan.summary, *_music(plan.music), *plan.notes]
    for number, rows in _lessons(plan):
        lines += ["", f"== {_heading(plan, number)} =="] if plan.lessons > 1 else []
        for row in rows:
            item = row.item
            lines += ["", item.part] if row.opens_part else []
            lines.append(f"  {_clock(row.starts)}  {_name(item)}  ({item.minutes} min, load {item.load:.0f})")
            lines += [f"        {line}" for line in (*_care(item), *_details(row))]
            lines += [f"        {_label(each)} {each.url or ''}".rstrip() for each in _resources(row)]
    lines += ["", "To put right:", *(f"  {problem}" for problem in _problems(plan))] if plan.problems else []
    return "\n".join(lines)


def page_of(services: Services, plan: Plan) -> str:
    new = list(dict.fromkeys(key for item in plan.items if item.section is Section.NEW for key in item.moves))
    graph = services.graph()
    figures = figures_in(graph, [key for key in new if graph.catalogue.get(key)])
    return as_html(plan, {key: footprints_svg(each.pattern) for key, each in figures.items() if each.pattern})


def as_html(plan: Plan, footprints: Mapping[str, str]) -> str:
    """One file that loads and runs nothing. All text is escaped."""
    parts = [_tag("h1", plan.title), _tag("p", f"{_particulars(plan)} {plan.summary}")]
    parts += [_tag("p", problem, "problem") for problem in _problems(plan)]
    parts += [_tag("p", note) for note in (*_music(plan.music), *plan.notes)]
    lessons = list(_lessons(plan))
    if plan.lessons > 1:
        overview = (
            f"<tr>{_tag('td', _heading(plan, n))}{_tag('td', _news(rows))}</tr>" for n, rows in lessons
        )
        parts.append(f"<table>{''.join(overview)}</table>")
    for number, rows in lessons:
        table = f"<table>{''.join(_html_row(row, footprints) for row in rows)}</table>"
        head = [
            _tag("h2", f"{plan.title}. {_heading(plan, number)}"),
            *(_tag("p", m) for m in _music(plan.music)),
        ]
        parts.append(f'<section class="page">{"".join(head)}{table}</section>' if plan.lessons > 1 else table)
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    return (
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f'<meta name="viewport" content="width=device-width">{_tag("title", plan.title)}'
        f"<style>{_STYLE}</style></head><body>\n" + "\n".join(parts) + "\n</body></html>\n"
    )


def _html_row(row: _Row, footprints: Mapping[str, str]) -> str:
    item = row.item
    picture = footprints.get(item.moves[0], "") if item.section is Section.NEW and item.moves else ""
    name = "" if row.opens_part and item.name == item.part and not item.moves else _tag("strong", _name(item))
    links = [
        f'<p>{escape(_label(each))} <a href="{escape(each.url)}">{escape(each.url)}</a></p>'
        if each.url
        else _tag("p", _label(each))
        for each in _resources(row)
    ]
    lines = [
        *(_tag("p", line, "care") for line in _care(item)),
        *(_tag("p", d) for d in _details(row)),
        *links,
    ]
    return (
        f'<tr class="{"part" * row.opens_part}">{_tag("th", item.part * row.opens_part)}'
        f"{_tag('td', f'{_clock(row.starts)} · {item.minutes} min', 'at')}"
        f"<td>{picture}{name}{''.join(lines)}</td></tr>"
    )


def _lessons(plan: Plan) -> Iterator[tuple[int, list[_Row]]]:
    for number, own in groupby(plan.items, lambda item: item.lesson):
        items = list(own)
        starts = [0, *accumulate(item.minutes for item in items)]
        rows = [
            _Row(item, starts[at], at == 0 or items[at - 1].part != item.part, _is_in_full(plan, item))
            for at, item in enumerate(items)
        ]
        yield number, rows


def _is_in_full(plan: Plan, item: Item) -> bool:
    is_only_review = plan.lessons == 1 and item.section is Section.REVIEW
    return item.is_drill or item.section is Section.NEW or is_only_review


def _name(item: Item) -> str:
    return item.name + (" (drill)" if item.is_drill else " (new)" if item.section is Section.NEW else "")


def _care(item: Item) -> Iterator[str]:
    if item.needs_approval:
        yield "NOT APPROVED: it needs the teacher's approval."
    groups = (("Sitting out", item.sits_out), ("Going gently", item.goes_gently))
    if words := " ".join(f"{label}: {', '.join(names)}." for label, names in groups if names):
        yield words
    if item.tempo < 100:
        yield f"At {item.tempo}% of the usual tempo, to stay under the ceiling."


def _details(row: _Row) -> Iterator[str]:
    item = row.item
    yield from filter(None, [item.note])
    if item.section is Section.COMBINATION:
        yield from item.watch_for if item.why else ()
        return
    is_marked = item.ground is Ground.KNOWN or item.why.lower().startswith(item.ground)
    why = "" if item.why == NEXT_IN_SYLLABUS else item.why if is_marked else f"{item.why} ({item.ground})"
    if not row.in_full:
        yield from filter(None, [" ".join(f"Cue: {cue}" for cue in item.cues[:1]) or why])
        return
    timing = f"Timing: {item.timing}." if item.timing else ""
    yield from filter(None, [item.description, f"{timing} {why}".strip()])
    yield from [f"Cue: {' '.join(item.cues)}"] * bool(item.cues)
    yield from (f"Watch for {fault[:1].lower()}{fault[1:]}" for fault in item.watch_for[:_FAULTS_SHOWN])


def _resources(row: _Row) -> list[Resource]:
    return row.item.resources if row.in_full else []


def _label(resource: Resource) -> str:
    times = (("from", resource.start_seconds), ("to", resource.end_seconds))
    span = "".join(f" {word} {_clock(int(seconds))}" for word, seconds in times if seconds)
    return f"{(resource.kind or 'see').capitalize()}: {resource.name}{span}"


def _news(rows: list[_Row]) -> str:
    names = [row.item.name for row in rows if row.item.section is Section.NEW and not row.item.is_drill]
    return listed(names, len(names)) or "Nothing new: practise and dance it all."


def _heading(plan: Plan, number: int) -> str:
    if not (plan.course and plan.course.starts):
        return f"Lesson {number}"
    day = plan.course.starts + timedelta(weeks=number - 1)
    return f"Lesson {number}, {day:%A} {day.day} {day:%B}"


def _music(music: Music | None) -> list[str]:
    if music is None:
        return []
    span = "–".join(map(str, dict.fromkeys((music.slowest, music.fastest))))
    metre = f", {music.metre} to the bar" if music.metre else ""
    tempo = f" {span} beats a minute{metre}. Teach at the slow end." if music.slowest else ""
    songs = listed([f"{song.title} ({song.bpm:.0f})" for song in music.songs], len(music.songs))
    return [f"Music:{tempo}" + f" Your songs that fit: {songs}." * bool(songs)]


def _problems(plan: Plan) -> Iterator[str]:
    return iter(
        dict.fromkeys(f"Lesson {each.lesson}: " * (plan.lessons > 1) + each.message for each in plan.problems)
    )


def _particulars(plan: Plan) -> str:
    length = f"{plan.lessons} lessons of " * (plan.lessons > 1) + f"{plan.minutes} minutes"
    whom = f" for {plan.made_for}" if plan.made_for else ""
    return f"{length}{whom}. Peak load {plan.peak_load:.0f}, ceiling {plan.ceiling:.0f}."


def _clock(sixtieths: int) -> str:
    return f"{sixtieths // 60}:{sixtieths % 60:02}"


def _tag(name: str, text: str, kind: str = "") -> str:
    attribute = f' class="{kind}"' if kind else ""
    return f"<{name}{attribute}>{escape(text)}</{name}>"
