"""Training the link model, measuring it and asking it."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dancekg.commands.options import LimitOption, MoveArgument, StyleOption
from dancekg.output import JsonFlag, emit, table
from dancekg.wiring import open_services, open_workspace

if TYPE_CHECKING:
    from teach.answers.predictions import PredictedLink

app = typer.Typer()

SeedOption = Annotated[int, typer.Option(min=0, max=2**31, help="The same seed gives the same model.")]
EpochsOption = Annotated[int | None, typer.Option(min=1, help="Each learns from another tenth of the edges.")]


@app.command()
def train(
    style: Annotated[
        list[str] | None, typer.Option(help="Learn from this style only. Repeat for more.")
    ] = None,
    relation: Annotated[list[str] | None, typer.Option(help="Learn from this relation only.")] = None,
    since: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Ignore earlier sightings.")
    ] = None,
    until: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Ignore later sightings.")
    ] = None,
    seed: SeedOption = 0,
    epochs: EpochsOption = None,
    force: Annotated[bool, typer.Option("--force", help="Train and serve, even if it is no better.")] = False,
    workers: Annotated[
        int, typer.Option(min=1, max=8, help="Processes that share each step of DRA-GCN's training.")
    ] = 1,
    as_json: JsonFlag = False,
) -> None:
    """Train DRA-GCN on the graph, and serve it if it validates no worse than the last model."""
    from gnn.model.settings import Settings
    from teach.training.links import train

    with open_services() as services:
        report = train(
            services,
            Settings(seed=seed, epochs=epochs or Settings.epochs, batches_a_step=workers),
            styles=style or (),
            relations=relation or (),
            since=since.date() if since else None,
            until=until.date() if until else None,
            force=force,
            workers=workers,
        )
    emit(report, as_json, report.describe)


@app.command()
def evaluate(
    folder: Annotated[Path, typer.Argument(help="Holds train.tsv, valid.tsv and test.tsv.")],
    train_on: Annotated[
        Path | None, typer.Option(help="Train on this folder instead. For NAME-unseen, the default is NAME.")
    ] = None,
    seed: SeedOption = 0,
    epochs: EpochsOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Train on a benchmark, then report filtered MRR and Hits on its test edges."""
    from gnn.model.settings import Settings
    from gnn.training.evaluation import evaluate_folder

    settings = Settings(seed=seed, epochs=epochs or Settings.epochs)
    evaluation = evaluate_folder(folder, open_workspace(), settings, train_on)
    emit(evaluation, as_json, evaluation.describe)


@app.command()
def freeze(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")], as_json: JsonFlag = False
) -> None:
    """Write the graph as a benchmark for `evaluate`, its edges split 8:1:1."""
    from gnn.data.freezing import freeze_graph
    from teach.answers.link_model import material_of

    with open_services() as services:
        frozen = freeze_graph(material_of(services), folder)
    emit(frozen, as_json, frozen.describe)


@app.command()
def predict(
    name: Annotated[str, typer.Argument(help="An entity's name, alias or id.")],
    style: StyleOption = None,
    relation: Annotated[str | None, typer.Option(help="Only this relation, such as REQUIRES_SKILL.")] = None,
    limit: LimitOption = 10,
    as_json: JsonFlag = False,
) -> None:
    """List the links that an entity most likely lacks, and why."""
    from teach.answers.predictions import missing_links

    with open_services() as services:
        links = missing_links(services, name, style=style, relation=relation, limit=limit)
    emit(links, as_json, lambda: _link_table(links) if links else "The model sees no missing link.")


@app.command()
def classify(move: MoveArgument, style: StyleOption = None, as_json: JsonFlag = False) -> None:
    """Estimate a move's level, and a style that it lacks."""
    from teach.answers.predictions import classify

    with open_services() as services:
        found = classify(services, move, style=style)
    groups = (("estimated level", found.levels), ("style", found.styles))
    rows = [(what, each.name, f"{each.probability:.2f}") for what, chances in groups for each in chances]
    if found.stated_level:
        rows.insert(0, ("stated level", found.stated_level, ""))
    nothing = "The graph has no levels to learn from, and the move lacks no style."
    emit(found, as_json, lambda: table(("What", "Name", "Probability"), rows) if rows else nothing)


@app.command()
def similar(
    move: MoveArgument,
    style: StyleOption = None,
    own_style: Annotated[bool, typer.Option("--own-style", help="Include moves of its own style.")] = False,
    limit: LimitOption = 10,
    as_json: JsonFlag = False,
) -> None:
    """Find the moves of other styles that are most like a move."""
    from teach.answers.predictions import similar_moves

    with open_services() as services:
        found = similar_moves(services, move, style=style, own_style=own_style, limit=limit)
    rows = [(each.name, ", ".join(each.styles), f"{each.similarity:.2f}") for each in found]
    emit(
        found,
        as_json,
        lambda: table(("Move", "Style", "Similarity"), rows) if rows else "No move is like it.",
    )


@app.command()
def suggest(
    at_least: Annotated[float, typer.Option(help="The lowest probability to send.")] = 0.5,
    limit: Annotated[int, typer.Option(min=1, help="How many to send.")] = 50,
    as_json: JsonFlag = False,
) -> None:
    """Send the likeliest missing links to the review queue. None enters the graph until it is accepted."""
    from teach.answers.predictions import suggest_links

    with open_services() as services:
        links = suggest_links(services, at_least=at_least, limit=limit)
    nothing = "Nothing new is that likely. Try a lower --at-least."
    emit(links, as_json, lambda: f"{_link_table(links)}\n{len(links)} sent for review." if links else nothing)


def _link_table(links: "list[PredictedLink]") -> str:
    rows = [(link.describe(), f"{link.probability:.2f}", link.why[0]) for link in links]
    return table(("Link", "Probability", "Why"), rows)
