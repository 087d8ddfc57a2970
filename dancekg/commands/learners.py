"""`dancekg learner`: the owner's students, and what they have practised."""

import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dancekg.commands.options import ClassOption, LimitOption, StyleOption
from dancekg.output import JsonFlag, emit, remark, table
from dancekg.wiring import open_services
from runtime.errors import BadInputError
from teach.learners.ages import AgeBand
from teach.viewer import OWNER

if TYPE_CHECKING:
    from teach.learners.roster import Learner
    from teach.lessons.guidance import Profile
    from teach.services import Services

app = typer.Typer(help="Students, their practice and their data.", no_args_is_help=True)

Who = Annotated[str, typer.Argument(metavar="LEARNER", help="A learner's name or id.")]
Age = Annotated[str | None, typer.Option(help=f"Years, or one of: {', '.join(AgeBand)}.")]
MaxLoad = Annotated[float | None, typer.Option(help="A load ceiling, 20 to 100, in place of the age's.")]
Restrictions = Annotated[
    list[str] | None, typer.Option("--restriction", help='Such as "no jumps" or "left knee". Repeat it.')
]
ExternalId = Annotated[str | None, typer.Option(help="Your own id for them.")]


@app.command()
def add(
    name: str,
    age: Age = None,
    restrictions: Restrictions = None,
    max_load: MaxLoad = None,
    external_id: ExternalId = None,
    as_json: JsonFlag = False,
) -> None:
    """Add a learner. Without an age, they are planned for as a child."""
    from teach.learners.roster import add_learner

    details = _given(age, max_load=max_load, external_id=external_id, restrictions=restrictions)
    with open_services() as services:
        learner = add_learner(services, OWNER, name, **details)
        emit(learner, as_json, lambda: _with_restrictions(services, learner))


@app.command()
def edit(
    learner: Who,
    name: Annotated[str | None, typer.Option(help="Their new name.")] = None,
    age: Age = None,
    restrictions: Restrictions = None,
    lift: Annotated[list[str] | None, typer.Option(help="A restriction that has ended. Repeat it.")] = None,
    max_load: MaxLoad = None,
    usual_load: Annotated[bool, typer.Option("--usual-load", help="Go back to the age's ceiling.")] = False,
    external_id: ExternalId = None,
    as_json: JsonFlag = False,
) -> None:
    """Change a learner's details, or add or lift a restriction."""
    from teach.learners.roster import change_learner

    changes = _given(age, name=name, max_load=max_load, external_id=external_id)
    changes |= {"max_load": None} if usual_load else {}
    with open_services() as services:
        changed = change_learner(
            services, OWNER, learner, restrict=restrictions or (), lift=lift or (), **changes
        )
        emit(changed, as_json, lambda: _with_restrictions(services, changed))


@app.command()
def restrict(
    learner: Who,
    words: Annotated[
        str, typer.Argument(help='Such as "sprained ankle". The same words correct an earlier one.')
    ],
    rest: Annotated[
        list[str] | None,
        typer.Option(help="A body part to rest, or a demand or move to leave out. Repeat it."),
    ] = None,
    gently: Annotated[list[str] | None, typer.Option(help="One to go gently on. Repeat it.")] = None,
    harmless: Annotated[bool, typer.Option("--harmless", help="It rules nothing out.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Add a restriction, or correct what one rules out."""
    from teach.safety import rulings

    with open_services() as services:
        changed = rulings.restrict(
            services, OWNER, learner, words, rest or ([] if harmless else None), gently or None
        )
        emit(changed, as_json, lambda: _with_restrictions(services, changed))


@app.command("list")
def list_them(class_name: ClassOption = None, as_json: JsonFlag = False) -> None:
    """List the learners, or those of one class."""
    from teach.learners.classes import learners_in

    with open_services() as services:
        found = learners_in(services, OWNER, class_name)
    nothing = "There is nobody yet. Use `dancekg learner add` or `dancekg class import`."
    emit(found, as_json, lambda: _roll(found) if found else nothing)


@app.command()
def show(learner: Who, as_json: JsonFlag = False) -> None:
    """Show what a learner has mastered, and the faults still to mend."""
    from teach.learners.roster import find_learner
    from teach.lessons.guidance import profiles

    with open_services() as services:
        [profile] = profiles(services, OWNER, [find_learner(services, OWNER, learner)])
    emit(profile, as_json, lambda: _describe(profile))


@app.command("next")
def what_next(
    learner: Who, style: StyleOption = None, limit: LimitOption = 8, as_json: JsonFlag = False
) -> None:
    """Say what a learner could do next, and why."""
    from teach.lessons.audience import Audience
    from teach.lessons.guidance import next_moves

    with open_services() as services:
        found = next_moves(services, Audience.find(services, OWNER, learner), style, limit)
    lines = []
    for each in found:
        where = "".join(f", {part}" for part in (each.style, each.level) if part)
        lines.append(f"{each.action.capitalize()}: {each.name}{where}")
        lines += [f"  {reason.ground:<9}  {reason.text}" for reason in each.reasons]
    nothing = (
        "Nothing is left within reach. Try another style. With a restriction, a figure that the syllabus "
        "says too little about is left out until you approve it, or give it Demands."
    )
    emit(found, as_json, lambda: "\n".join(lines) or nothing)


@app.command()
def practise(
    learner: Who,
    moves: Annotated[list[str], typer.Argument(help="One move, or several in the order danced.")],
    score: Annotated[float, typer.Option(help="0 to 100. From 60 up, a move counts as known.")],
    style: StyleOption = None,
    faults: Annotated[list[str] | None, typer.Option("--fault", help="What went wrong. Repeat it.")] = None,
    note: str = "",
    on: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The day, if not today.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Record a result of practice."""
    from teach.learners.practice import NewResult, record_practice

    # Noon is the same day in nearly every zone.
    at = on and on.replace(hour=12)
    with open_services() as services:
        [record] = record_practice(
            services, OWNER, [NewResult(learner, moves, score, style, faults or (), note, at)]
        )
    emit(
        record, as_json, lambda: f"Recorded {' → '.join(move.name for move in record.moves)} as {record.id}."
    )


@app.command()
def knows(
    learner: Who,
    moves: Annotated[list[str] | None, typer.Argument(help="Moves that they know.")] = None,
    style: StyleOption = None,
    level: Annotated[str | None, typer.Option(help="All of the style up to and at this level.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Record what a learner knew before they came."""
    from teach.lessons.guidance import mark_known

    with open_services() as services:
        record = mark_known(services, OWNER, learner, moves or (), style, level)
    emit(record, as_json, lambda: f"Known: {', '.join(move.name for move in record.moves)}.")


@app.command()
def history(learner: Who, limit: LimitOption = 30, as_json: JsonFlag = False) -> None:
    """List a learner's results, the newest first."""
    from kg.sentences import listed
    from teach.learners.practice import histories
    from teach.learners.roster import find_learner

    with open_services() as services:
        [own] = histories(services, OWNER, [find_learner(services, OWNER, learner)]).values()
    newest = own[::-1][:limit]
    rows = [
        (
            each.practised_at.astimezone().date(),
            listed([move.name for move in each.moves]),
            f"{each.score:.0f}",
            each.origin,
            each.id,
        )
        for each in newest
    ]
    emit(
        newest,
        as_json,
        lambda: table(("Day", "Moves", "Score", "From", "Id"), rows) if rows else "No results yet.",
    )


@app.command()
def undo(
    record: Annotated[str, typer.Argument(help="An id from `learner history`.")], as_json: JsonFlag = False
) -> None:
    """Delete a result that was recorded by mistake."""
    from teach.learners.practice import delete_practice

    with open_services() as services:
        gone = delete_practice(services, OWNER, record)
    emit(gone, as_json, lambda: f"Deleted {gone.id}.")


@app.command()
def approve(
    learner: Who,
    move: str,
    style: StyleOption = None,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Take the approval back.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Allow a learner pointe work, a lift, an inversion or a supervised move."""
    from teach.learners.roster import set_approval

    with open_services() as services:
        changed = set_approval(services, OWNER, learner, move, not withdraw, style)
    emit(
        changed, as_json, lambda: f"Approved for {changed.name}: {', '.join(changed.approved) or 'nothing'}."
    )


@app.command()
def link(
    learner: Who,
    url: Annotated[
        str | None, typer.Option(help="Where a phone finds the server, if not where it last ran.")
    ] = None,
    days: Annotated[float, typer.Option(help="How long the link works.")] = 365,
    end: Annotated[bool, typer.Option("--end", help="End their link, and make no new one.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Print a link and a QR code to a student's own page. Their earlier link ends."""
    from api.access.links import create_link, end_link
    from dancekg.browser import last_url

    with open_services() as services:
        if end:
            emit({"ended": end_link(services, OWNER, learner)}, as_json, lambda: "The link is ended.")
            return
        made = create_link(services, OWNER, learner, url or last_url(services.workspace), days)
    if sys.stdout.isatty() and not as_json:
        made.qr_code().terminal(compact=True)
    emit(made, as_json, lambda: made.url)
    if made.warning:
        remark(made.warning)


@app.command()
def export(
    learner: Who,
    output: Annotated[Path, typer.Option("--output", "-o", help="The zip file to write.")],
    as_json: JsonFlag = False,
) -> None:
    """Write everything that is held about a learner to a zip file."""
    from teach.learners.privacy import export_learner

    if output.suffix.lower() != ".zip":
        raise BadInputError(f"{output} would hold a zip archive.", "Give a file name that ends in .zip.")
    with open_services() as services:
        held = export_learner(services, OWNER, learner, output)
    emit(held, as_json, lambda: f"Wrote {output} ({held.describe()}).")


@app.command()
def erase(
    learner: Who,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Erase a learner for good, with their practice, plans, tokens, jobs and files."""
    from teach.learners.privacy import erase_learner
    from teach.learners.roster import find_learner

    with open_services() as services:
        found = find_learner(services, OWNER, learner)
        if not yes:
            typer.confirm(f"Erase {found.name} and all their records for good?", abort=True, err=True)
        held = erase_learner(services, OWNER, found.id)
    emit(held, as_json, lambda: f"Erased ({held.describe()}).")
    remark("Earlier backups still hold their records, but restoring one here does not bring them back.")


def _given(age: str | None, **details: object) -> dict[str, Any]:
    details["age_band"] = None if age is None else AgeBand.read(age)
    return {name: value for name, value in details.items() if value is not None}


def _roll(learners: list["Learner"]) -> str:
    rows = [
        (each.name, each.age_band, f"{each.ceiling:.0f}", "; ".join(each.restrictions), each.id)
        for each in learners
    ]
    return table(("Name", "Age", "Ceiling", "Restrictions", "Id"), rows)


def _with_restrictions(services: "Services", learner: "Learner") -> str:
    if not learner.restrictions:
        return _roll([learner])
    from teach.lessons.audience import rules_for
    from teach.lessons.curriculum_cache import read_curriculum

    lines = [f"“{each.text}”. {each.summary}" for each in rules_for(learner, read_curriculum(services))]
    return "\n".join([_roll([learner]), "", *lines, "To correct one, use `dancekg learner restrict`."])


def _describe(profile: "Profile") -> str:
    rows = [
        (
            each.name,
            each.style,
            each.level,
            f"{each.value:.0f}",
            each.standing,
            each.last_practised.astimezone().date(),
        )
        for each in profile.mastery
    ]
    remarks = [f"“{each.text}”. {each.summary}" for each in profile.restrictions]
    remarks += [
        f"To mend in {fault.move_name}: {fault.name}. {fault.cue or ''}".strip() for fault in profile.faults
    ]
    mastery = (
        table(("Move", "Style", "Level", "Mastery", "", "Last practised"), rows)
        if rows
        else "No results yet."
    )
    return "\n\n".join(filter(None, [_roll([profile.learner]), "\n".join(remarks), mastery]))
