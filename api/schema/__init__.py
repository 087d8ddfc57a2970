"""The GraphQL schema. Each module brings the queries and mutations of one subject."""

from functools import partial

import strawberry
from graphql import GraphQLError
from strawberry.extensions import AddValidationRules, ParserCache, ValidationCache
from strawberry.tools import merge_types
from strawberry.types import ExecutionContext

from api.errors import ExplainErrors
from api.limits import ShapeLimits, TextLimits
from api.schema import (
    curation,
    entities,
    feedback,
    ingestion,
    jobs,
    motion,
    predictions,
    recognition,
    recommendations,
    textbook,
)

QUERIES = (
    entities.EntityQueries,
    recommendations.RecommendationQueries,
    predictions.PredictionQueries,
    curation.CurationQueries,
    feedback.FeedbackQueries,
    jobs.JobQueries,
)
MUTATIONS = (
    ingestion.IngestionMutations,
    motion.MotionMutations,
    feedback.FeedbackMutations,
    recognition.RecognitionMutations,
    textbook.TextbookMutations,
    curation.CurationMutations,
    predictions.PredictionMutations,
)


class Schema(strawberry.Schema):
    def process_errors(
        self, errors: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        """A caller's mistakes are not logged. `ExplainErrors` logs ours."""


schema = Schema(
    query=merge_types("Query", QUERIES),
    mutation=merge_types("Mutation", MUTATIONS),
    extensions=[
        ExplainErrors,
        TextLimits,
        ParserCache,
        partial(AddValidationRules, [ShapeLimits]),
        ValidationCache,
    ],
)
