"""Cognitive load: scoring recordings, and training the model that does."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dancekg.commands.options import (
    Aistpp,
    BpmOption,
    DancerOption,
    FpsOption,
    MusicOption,
    Output,
    Recordings,
    Seed,
)
from dancekg.output import JsonFlag, emit, remark

if TYPE_CHECKING:
    from teach.load.reports import FileLoad

app = typer.Typer()
model_app = typer.Typer(help="Train, fine-tune and serve the model that scores load.", no_args_is_help=True)
app.add_typer(model_app, name="load-model")

Model = Annotated[Path | None, typer.Option(help="A file from `dancekg load-model`.")]


@app.command()
def load(
    files: Recordings,
    bpm: BpmOption = None,
    music: MusicOption = None,
    counts: Annotated[str | None, typer.Option(help="Only these counts, such as 9-16.")] = None,
    under: Annotated[
        float | None, typer.Option(help="Find the tempo at which no count is above this load.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw the curves in a .png, .svg or .pdf file.")] = None,
    dancer: DancerOption = None,
    fps: FpsOption = None,
    model: Model = None,
    as_json: JsonFlag = False,
) -> None:
    """Score how demanding each recording is, from 0 to 100, count by count, and say what makes it hard."""
    from dancekg.settings import read_settings
    from motion.formats.reading import recordings_in
    from motion.load.model import load_model
    from motion.load.plot import check_plot, plot_loads
    from runtime.workspace import Workspace
    from teach.load.reports import FileLoad, Options, Refused, parse_counts, score_files
    from teach.load.serving import model_of, tuning_of

    recordings = recordings_in(files)
    picture_format = check_plot(plot, len(recordings)) if plot else ""
    scorer = (
        load_model(model) if model else model_of(tuning_of(Workspace(read_settings().dancekg_home), None))
    )
    results = score_files(recordings, Options(bpm, music, dancer, fps, parse_counts(counts), under), scorer)
    if scored := [result for result in results if isinstance(result, FileLoad)]:
        if plot:
            plot.write_bytes(plot_loads([(Path(r.file).name, r) for r in scored], picture_format, under))
        emit(results, as_json, lambda: "\n\n".join([*map(_described, scored), scored[0].trained_on]))
    for result in results:
        if isinstance(result, Refused):
            remark(f"Error: {result.file}: {result.error}")
    if len(scored) < len(results):
        raise typer.Exit(1)


def _described(load: "FileLoad") -> str:
    tempo = f"at {load.bpm:.0f} beats a minute" if load.bpm else "of half a second"
    guessed = "" if load.tempo_given else " (guessed: give --bpm or --music for true counts)"
    lines = [f"{load.file}: load {load.score:.0f} of 100", f"  Counts {tempo}{guessed}"]
    for start in range(0, len(load.curve), 16):
        values = ("  –" if value is None else f"{value:3.0f}" for value in load.curve[start : start + 16])
        lines.append(f"  from count {load.first_count + start:<4}{''.join(values)}")
    for hard in load.hardest:
        why = f" ({', '.join(hard.causes)})" if hard.causes else ""
        lines.append(f"  Hard: count {hard.count} at {hard.second:.1f} s, load {hard.load:.0f}{why}")
    for cause in load.causes:
        most = "count" + "s" * (len(cause.counts) > 1) + " " + ", ".join(map(str, cause.counts))
        lines.append(f"  {cause.name.capitalize()}, most on {most}. {cause.meaning}")
    if under := load.under:
        speed = f"{under.speed:.0%} of its speed" + (
            f" ({under.bpm:.0f} beats a minute)" if under.bpm else ""
        )
        lines.append(
            f"  At {speed}, no count is above {under.load:g}."
            if under.reached
            else f"  Even at {speed}, a count has a load of {under.peak:.0f}. Teach it in parts."
        )
    return "\n".join(lines)


@model_app.command()
def train(
    aistpp: Aistpp,
    output: Output,
    preset: Annotated[str, typer.Option(help="tiny, compact, or paper for the published size.")] = "compact",
    steps: Annotated[int | None, typer.Option(min=50, help="By default, as many as the shipped one.")] = None,
    settings: Annotated[Path | None, typer.Option(help="A file from `load-model search`.")] = None,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Train T2W-CogLoadNet on twenty of AIST++'s dancers, and test it on the other ten."""
    from motion.load.training.runs import train_on_aistpp

    report = train_on_aistpp(aistpp, output, preset, steps, settings, seed)
    emit(report, as_json, report.describe)


@model_app.command()
def search(
    aistpp: Aistpp,
    output: Output,
    method: Annotated[str, typer.Option(help="whale, random, tpe, hyperband or de-random.")] = "whale",
    trials: Annotated[int, typer.Option(min=1, help="The budget, in whole trainings.")] = 60,
    steps: Annotated[int, typer.Option(min=50, help="The steps of each trial.")] = 600,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Search the network's settings and feature subset. Run it again to resume."""
    from motion.load.training.runs import search_on_aistpp

    report = search_on_aistpp(aistpp, output, method, trials, steps, seed)
    emit(report, as_json, report.describe)


@model_app.command()
def tune(
    sheet: Annotated[Path, typer.Argument(help="A CSV or xlsx file: a File column, and ratings beside it.")],
    output: Output,
    model: Model = None,
    steps: Annotated[int, typer.Option(min=50)] = 300,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Fine-tune on your own levels, ratings, NASA-TLX, heart-rate or EEG figures."""
    from teach.training.load import tune_on_sheet

    report = tune_on_sheet(sheet, output, model, steps, seed)
    emit(report, as_json, report.describe)


@model_app.command()
def serve(
    model: Annotated[Path | None, typer.Argument(help="A file from `dancekg load-model`.")] = None,
    school: Annotated[str | None, typer.Option(help="For this account's school alone.")] = None,
    library: Annotated[
        bool, typer.Option("--library", help="For the command line, and every school without its own.")
    ] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Stop serving the tuned model.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Have the graph, plans, routines and the API take their loads from a tuned model."""
    from api.access.tokens import Tokens
    from dancekg.wiring import open_services
    from runtime.errors import BadInputError, NotFoundError
    from teach.load.choosing import serve_model

    if bool(school) == library:
        raise BadInputError("It is not clear whom the model is for.", "Give --school ACCOUNT or --library.")
    if bool(model) == remove:
        raise BadInputError("It is not clear what to serve.", "Give a model's file, or --remove.")
    with open_services() as services:
        if school and school not in {token.account for token in Tokens(services.state).all()}:
            raise NotFoundError(f"There is no account {school!r}.", "`dancekg token list` shows them.")
        report = serve_model(services.for_school(school) if school else services, model)
    emit(report, as_json, report.describe)
