"""`dancekg steps`: a move's chart, footprints and motion."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dancekg.commands.options import MoveArgument, StyleOption
from dancekg.output import JsonFlag, emit, remark, table
from dancekg.wiring import open_services
from motion.steps.chart import HEADINGS, Role

if TYPE_CHECKING:
    from teach.charts.steps import ChartedMove

app = typer.Typer()


@app.command()
def steps(
    move: MoveArgument,
    style: StyleOption = None,
    role: Annotated[Role | None, typer.Option(case_sensitive=False, help="Only this role.")] = None,
    variant: Annotated[str | None, typer.Option(help="One of the chart's variants.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Footprints as .svg, or motion as .mp4, .glb, .bvh or .npz."),
    ] = None,
    bpm: Annotated[float | None, typer.Option(help="The motion's tempo, if not its style's usual.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a move's step chart, or draw it."""
    from runtime.files import write_atomically
    from teach.charts.steps import charted_move, step_files

    with open_services() as services:
        charted = charted_move(services, move, style, variant, role)
        files = step_files(services, charted, output, bpm) if output else {}
    for path, content in files.items():
        write_atomically(path, content)
        remark(f"Wrote {path}.")
    emit(charted.steps(), as_json, lambda: _described(charted))


def _described(charted: "ChartedMove") -> str:
    chart, listed = charted.figure.chart, charted.steps()
    blocks = [charted.label + (f": {chart.name}" if chart.name else "")]
    for part in (part for part in chart.parts if part.role in charted.roles):
        rows = ([getattr(row, name) for name in part.columns] for row in part.rows)
        grid = table([HEADINGS[name] for name in part.columns], rows)
        blocks.append("\n".join([f"{chart.label(part.role)}: {part.start}".strip(": "), grid, *part.notes]))
    closing = [
        f"It {verb} {words}." for verb, words in (("starts", listed.starts), ("ends", listed.ends)) if words
    ]
    closing += [f"Variants: {'; '.join(listed.variants)}."] * bool(listed.variants)
    closing += ["It is not drawn."] * (not listed.drawn)
    return "\n\n".join([*blocks, "\n".join([*closing, *listed.problems])])
