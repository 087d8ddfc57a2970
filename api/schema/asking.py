"""Questions in plain words."""

import asyncio
from typing import Annotated

import strawberry

from api.context import Info
from api.schema.describing import argument, field
from api.schema.entities import Entity
from teach.answers.ask import answering

# A question costs about as much as reading this many entities.
COST = 500


@strawberry.type(description="One thing that the graph says.")
class AnswerFact:
    text: str = field("A sentence or two, or a quotation.")
    sources: list[str] = field("Who says so, the most believed first.")


@strawberry.type(description="The graph's own facts and passages on a question.")
class Answer:
    answer: str = field("All of it as text, with each fact's sources in brackets.")
    facts: list[AnswerFact] = field("In the order in which to read them.")
    doubt: str | None = field("What the graph does not know, if there is something.")
    entities: list[Entity] = field("The most useful first. None when it does not know.")


@strawberry.type
class AskingQueries:
    @strawberry.field(
        description="Answer a question on dance from your school's graph. No outside service is used."
    )
    async def ask(self, info: Info, question: Annotated[str, argument("In plain English.")]) -> Answer:
        info.context.spend(COST)
        found = await asyncio.to_thread(answering.ask, info.context.services, question)
        return Answer(
            answer=found.text,
            facts=[AnswerFact(text=fact.text, sources=fact.sources) for fact in found.facts],
            doubt=found.doubt,
            entities=[Entity.of(entry) for entry in found.entries],
        )
