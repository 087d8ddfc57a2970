"""`dancekg export`."""

from pathlib import Path
from typing import Annotated

import typer

from dancekg.output import JsonFlag, emit
from dancekg.wiring import open_services

app = typer.Typer()


@app.command()
def export(
    output: Annotated[Path, typer.Argument(help="A file that ends in .ttl, .jsonld, .graphml or .csv.")],
    format_name: Annotated[
        str | None,
        typer.Option("--format", help="turtle, jsonld, graphml or csv, if the name does not tell."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write the graph's entities and links for other tools, with each source's credit."""
    from ingest.youtube.expiry import overdue_feeds
    from kg.export.files import export_graph, plan_files
    from teach.library.importing.feeds import ingest_feeds

    files = plan_files(output, format_name)
    with open_services() as services:
        ingest_feeds(services, overdue_feeds(services.store))
        with services.changing_graph() as ledger:
            report = export_graph(files, services.store, services.catalogue(), ledger)
    emit(report, as_json, report.describe)
