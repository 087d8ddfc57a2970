"""Training the link model."""

from datetime import date
from typing import Annotated

import strawberry

from api.access.tokens import Role
from api.context import Info
from api.schema.describing import argument
from api.schema.jobs import Job
from gnn.model.settings import Settings
from kg.ontology import Relation
from runtime.errors import BadInputError
from teach.training import links


@strawberry.type
class TrainingMutations:
    @strawberry.mutation(description="Train a model, and serve it if it validates no worse. For curators.")
    async def train_model(
        self,
        info: Info,
        styles: Annotated[list[str] | None, argument("Learn from these styles only.")] = None,
        relations: Annotated[list[Relation] | None, argument("Learn from these relations only.")] = None,
        since: Annotated[date | None, argument("Ignore earlier sightings.")] = None,
        until: Annotated[date | None, argument("Ignore later sightings.")] = None,
        seed: Annotated[int, argument("The same seed gives the same model.")] = 0,
    ) -> Job:
        info.context.caller.require(Role.CURATOR)
        if seed < 0:
            raise BadInputError("The seed is negative.", "Give 0 or more.")
        services, settings = info.context.services, Settings(seed=seed)

        def work(_: object) -> object:
            return links.train(
                services, settings, styles=styles or (), relations=relations or (), since=since, until=until
            )

        return Job.of(await info.context.start_job("train", work))
