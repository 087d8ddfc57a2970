"""Training the link model on a workspace's graph."""

from collections.abc import Sequence
from datetime import date

from gnn.data.export import Scope
from gnn.model.settings import Settings
from gnn.training.run import TrainingReport, train_workspace
from kg.ontology import STYLE
from runtime.errors import BadInputError
from teach.answers.link_model import material_of
from teach.answers.predictions import relation_named
from teach.services import Services


def train(
    services: Services,
    settings: Settings | None = None,
    *,
    styles: Sequence[str] = (),
    relations: Sequence[str] = (),
    since: date | None = None,
    until: date | None = None,
    force: bool = False,
    workers: int = 1,
) -> TrainingReport:
    if since and until and since > until:
        raise BadInputError(f"{since} is after {until}.", "Swap the two dates.")
    catalogue = services.catalogue()
    style_ids = tuple(sorted(catalogue.find(style, STYLE).id for style in styles))
    scope = Scope(style_ids, tuple(sorted(map(relation_named, relations))), since, until)
    services.remember_hand_made_transitions()
    return train_workspace(
        lambda: material_of(services),
        services.workspace,
        settings,
        scope,
        force=force,
        workers=workers,
    )
