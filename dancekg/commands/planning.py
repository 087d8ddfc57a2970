"""`dancekg plan`, `path` and `plans`: lessons that lead to a move."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dancekg.commands.options import ClassOption, MoveArgument, StyleOption
from dancekg.output import JsonFlag, emit, remark, table
from dancekg.wiring import open_services
from runtime.errors import BadInputError
from teach.learners.ages import AgeBand
from teach.viewer import OWNER

if TYPE_CHECKING:
    from teach.lessons.audience import Audience
    from teach.lessons.plan import Plan
    from teach.services import Services

app = typer.Typer()
plans_app = typer.Typer(help="Saved and edited lesson plans.", no_args_is_help=True)

PlanName = Annotated[str, typer.Argument(metavar="PLAN", help="A saved plan's title or id.")]
LearnerOption = Annotated[str | None, typer.Option("--learner", "--student", help="A learner's name or id.")]
PageOption = Annotated[Path | None, typer.Option("--print", help="Also write a page to print, as HTML.")]
SaveFlag = Annotated[bool, typer.Option("--save", help="Keep it, for `dancekg plans` and the web app.")]
MinutesOption = Annotated[int, typer.Option(help="The length of a lesson.")]
AgeOption = Annotated[str | None, typer.Option(help="Their age, where no learner or class is named.")]
LevelOption = Annotated[str | None, typer.Option(help="They know the style up to and at this level.")]
KnowsOption = Annotated[list[str] | None, typer.Option(help="A move that they know. Repeat it.")]
MaxLoadOption = Annotated[float | None, typer.Option(help="The load ceiling, 20 to 100.")]
ApproveOption = Annotated[list[str] | None, typer.Option(help="A move that you approve. Repeat it.")]


@app.command()
def plan(
    move: MoveArgument,
    style: StyleOption = None,
    minutes: MinutesOption = 45,
    lessons: Annotated[int, typer.Option(help="Plan a term of this many lessons.")] = 1,
    learner: LearnerOption = None,
    class_name: ClassOption = None,
    age: AgeOption = None,
    level: LevelOption = None,
    knows: KnowsOption = None,
    max_load: MaxLoadOption = None,
    approve: ApproveOption = None,
    save: SaveFlag = False,
    page: PageOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Plan a lesson, or a term, that leads to a move."""
    from teach.lessons.audience import Audience
    from teach.lessons.planner import Request, make_plan

    band = AgeBand.read(age) if age else None
    request = Request(move, minutes, style, lessons, max_load, knows or (), level, approve or (), band)
    with open_services() as services:
        audience = Audience.find(services, OWNER, learner, class_name)
        show_new_plan(services, audience, make_plan(services, audience, request), save, page, as_json)


@app.command()
def path(
    move: MoveArgument,
    style: StyleOption = None,
    learner: LearnerOption = None,
    class_name: ClassOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show the shortest sound way to a move from what is known."""
    from teach.lessons.audience import Audience
    from teach.lessons.guidance import learning_path

    with open_services() as services:
        steps = learning_path(services, Audience.find(services, OWNER, learner, class_name), move, style)
    rows = [
        (
            number,
            step.name,
            step.level,
            f"{step.load:.0f}",
            step.why + " It needs approval." * step.needs_approval,
        )
        for number, step in enumerate(steps, 1)
    ]
    emit(
        steps, as_json, lambda: table(("", "Move", "Level", "Load", "Why"), rows) if rows else "It is known."
    )


@plans_app.command("list")
def list_plans(
    learner: LearnerOption = None, class_name: ClassOption = None, as_json: JsonFlag = False
) -> None:
    """List the saved plans, the newest first."""
    from teach.lessons.saved import plans_for

    with open_services() as services:
        found = plans_for(services, OWNER, learner, class_name)
    rows = [(each.name, each.made_for, each.saved_at.astimezone().date(), each.id) for each in found]
    nothing = "No plan is saved. Add --save to `dancekg plan`."
    emit(found, as_json, lambda: table(("Title", "For", "Saved", "Id"), rows) if rows else nothing)


@plans_app.command()
def show(name: PlanName, page: PageOption = None, as_json: JsonFlag = False) -> None:
    """Show a saved plan, checked against today's syllabus and records."""
    from teach.lessons.saved import open_plan

    with open_services() as services:
        _show(services, open_plan(services, OWNER, name), page, as_json)


@plans_app.command()
def check(
    file: Annotated[Path, typer.Argument(help="A plan's JSON, after your edits.")],
    save: SaveFlag = False,
    page: PageOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show an edited plan, and what it now breaks."""
    from teach.lessons.planner import check_plan
    from teach.lessons.saved import audience_of, draft_of, read_plan_file

    edited = read_plan_file(file)
    with open_services() as services:
        audience = audience_of(services, OWNER, edited)
        made = replace(check_plan(services, audience, draft_of(edited)), id=edited.id)
        show_new_plan(services, audience, made, save, page, as_json)


@plans_app.command()
def replan(
    name: PlanName,
    after: Annotated[int, typer.Option(help="How many of its lessons have been taught.")],
    again: Annotated[list[str] | None, typer.Option(help="A figure to teach afresh. Repeat it.")] = None,
    save: SaveFlag = False,
    page: PageOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Plan a course's remaining lessons again, from the marks, faults and restrictions of today."""
    from teach.lessons.saved import audience_of, replan_saved

    with open_services() as services:
        made = replan_saved(services, OWNER, name, after, again or ())
        show_new_plan(services, audience_of(services, OWNER, made), made, save, page, as_json)


@plans_app.command()
def delete(name: PlanName, as_json: JsonFlag = False) -> None:
    """Delete a saved plan."""
    from teach.lessons.saved import delete_plan

    with open_services() as services:
        gone = delete_plan(services, OWNER, name)
    emit(gone, as_json, lambda: f"Deleted {gone.name}.")


def show_new_plan(
    services: "Services", audience: "Audience", made: "Plan", save: bool, page: Path | None, as_json: bool
) -> None:
    _check_page(page)
    if save:
        from teach.lessons.saved import draft_of, save_plan

        made = save_plan(services, audience, draft_of(made), made.id, made.revision)
    _show(services, made, page, as_json)
    if waiting := dict.fromkeys(key for item in made.items for key in item.needs_approval):
        remark(f"To approve, add: {' '.join(f'--approve {key}' for key in waiting)}")
    if save:
        remark(f"Saved as {made.id}.")


def _show(services: "Services", made: "Plan", page: Path | None, as_json: bool) -> None:
    from runtime.files import write_atomically
    from teach.lessons.printing import as_text, page_of

    _check_page(page)
    if page:
        write_atomically(page, page_of(services, made).encode())
    emit(made, as_json, lambda: as_text(made))


def _check_page(page: Path | None) -> None:
    if page and page.suffix.lower() not in (".html", ".htm"):
        raise BadInputError(
            f"{page.name} would hold HTML.", "End its name with .html, and print it from a browser."
        )
