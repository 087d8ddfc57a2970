"""The GraphQL schema. Each module brings the queries and mutations of one subject."""

from collections.abc import AsyncIterator
from functools import partial

import strawberry
from graphql import GraphQLError
from strawberry.extensions import AddValidationRules, ParserCache, SchemaExtension, ValidationCache
from strawberry.tools import merge_types
from strawberry.types import ExecutionContext

from api.context import Context
from api.errors import explain_in_place
from api.limits import ShapeLimits, TextLimits
from api.schema import (
    access,
    curation,
    editing,
    entities,
    feedback,
    ingestion,
    jobs,
    motion,
    predictions,
    recognition,
    recommendations,
    relay,
)

QUERIES = (
    relay.NodeQueries,
    access.AccessQueries,
    entities.EntityQueries,
    recommendations.RecommendationQueries,
    predictions.PredictionQueries,
    curation.CurationQueries,
    editing.EditingQueries,
    feedback.FeedbackQueries,
    jobs.JobQueries,
)
MUTATIONS = (
    access.AccessMutations,
    jobs.JobMutations,
    ingestion.IngestionMutations,
    motion.MotionMutations,
    feedback.FeedbackMutations,
    recognition.RecognitionMutations,
    editing.EditingMutations,
    curation.CurationMutations,
    predictions.PredictionMutations,
)
SUBSCRIPTIONS = (jobs.JobSubscriptions,)


class Schema(strawberry.Schema):
    def process_errors(
        self, errors: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        for error in errors:
            explain_in_place(error)


class OwnContext(SchemaExtension):
    """Each operation on a WebSocket is admitted, and has its allowance, as a request is."""

    async def on_operation(self) -> AsyncIterator[None]:
        operation = self.execution_context
        if not isinstance(operation.context, Context):
            operation.context = await operation.context.for_operation()
        yield


schema = Schema(
    query=merge_types("Query", QUERIES),
    mutation=merge_types("Mutation", MUTATIONS),
    subscription=merge_types("Subscription", SUBSCRIPTIONS),
    extensions=[
        OwnContext,
        TextLimits,
        ParserCache,
        partial(AddValidationRules, [ShapeLimits]),
        ValidationCache,
    ],
)
