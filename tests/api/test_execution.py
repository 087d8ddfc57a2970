"""Our compiled operations against graphql-core's own executor."""

import asyncio
import random
from enum import Enum
from itertools import count, pairwise

import graphql as core
import strawberry

from api.execution.answer import MAX_TASKS, VALUES_PER_TURN
from api.execution.operations import Schema
from api.schema import schema as served
from runtime.errors import NotFoundError


@strawberry.enum
class Foot(Enum):
    LEFT = "left"
    RIGHT = "right"


@strawberry.input
class Span:
    first_count: int = 1


@strawberry.interface
class Named:
    name: str


@strawberry.type
class Skill(Named):
    level: int | None = None


@strawberry.type
class Figure(Named):
    number: int

    def _check(self, divisor):
        if self.number % divisor == 0:
            raise NotFoundError("It is gone.", "Ask for another.")

    @strawberry.field
    def foot(self, usual_foot: Foot = Foot.LEFT, step: int | None = 0) -> Foot | None:
        self._check(3)
        return Foot.RIGHT if step else usual_foot

    @strawberry.field
    def counts(self, info: strawberry.Info, span: Span | None = None) -> list[float | None]:
        return [span and span.first_count, info.context]

    @strawberry.field
    def cue(self) -> str:
        return None if self.number % 7 == 0 else "Rise."

    @strawberry.field
    async def partner(self) -> "Figure":
        await asyncio.sleep(0)
        self._check(5)
        return figure(self.number + 3)

    @strawberry.field
    async def followers(self, info: strawberry.Info) -> "list[Figure | None] | None":
        self._check(4)
        return [figure(self.number + 1), None, figure(self.number * 2)]

    @strawberry.field
    def needs(self) -> list[Named]:
        return [Skill(name="Sway"), figure(self.number + 2)]


def figure(number):
    return Figure(name=f"Figure {number}", number=number)


@strawberry.type
class Query:
    @strawberry.field
    def one(self, number: int) -> Figure | None:
        return figure(number)

    @strawberry.field
    def many(self, size: int) -> list[Figure]:
        return [figure(2 * n + 1) for n in range(size)]

    @strawberry.field
    def skill(self) -> Skill | None:
        return None


@strawberry.type
class Mutation:
    @strawberry.mutation
    async def slowly(self, info: strawberry.Info) -> int:
        await asyncio.sleep(0.01)
        return next(info.context)

    @strawberry.mutation
    def quickly(self, info: strawberry.Info) -> int:
        return next(info.context)


schema = Schema(query=Query, mutation=Mutation)
LEAVES = [
    *("name", "number", "__typename", "n: name", "cue", "foot", "counts", "...Plain"),
    *("f: foot(usualFoot: RIGHT)", "g: foot(step: $step)", "c: counts(span: {firstCount: $step})"),
]
NESTED = [
    "partner { %s }",
    "followers { %s }",
    "... { %s }",
    "needs { name ... on Figure { %s } ...Skilled }",
]
CONDITIONS = ["", "", "", "@skip(if: $flag)", "@include(if: $flag)", "@include(if: false)"]
FRAGMENTS = "fragment Plain on Named { name } fragment Skilled on Skill { level }"


def selection(chance, depth, conditions):
    parts = [f"{leaf} {chance.choice(conditions)}" for leaf in chance.sample(LEAVES, 2)]
    parts += [each % selection(chance, depth - 1, conditions) for each in chance.choices(NESTED, k=depth)]
    return " ".join(chance.sample(parts, len(parts)))


async def by_graphql_core(schema, text, variables=None):
    result = core.execute(schema._schema, core.parse(text), variable_values=variables, context_value=8)
    return await result if asyncio.iscoroutine(result) else result


def test_random_queries_get_the_answers_of_graphql_core():
    async def compare(seed):
        chance = random.Random(seed)
        body = selection(chance, 2, CONDITIONS if seed % 2 else [""])
        flag = "$flag: Boolean!" if "$flag" in body else ""
        text = f"""query($number: Int!, $step: Int = 2, {flag}) {{ one(number: $number) {{ {body} }}
            skill {{ ...Plain ...Skilled }} other: one(number: $step) {{ name }} }} {FRAGMENTS}"""
        errors = 0
        for _ in range(3):
            variables = {"number": chance.randrange(40), "flag": chance.random() < 0.5}
            variables |= chance.choice([{}, {"step": 0}, {"step": None}])
            ours, theirs = (
                await schema.execute(text, variables, 8),
                await by_graphql_core(schema, text, variables),
            )
            # The order of the keys counts.
            assert repr(ours.data) == repr(theirs.data), (text, variables, ours.errors)
            paths = [{tuple(error.path) for error in each.errors or ()} for each in (ours, theirs)]
            # Of the errors under a place that became null, an executor may report any.
            assert {nulled(ours.data, path) for path in paths[0]} == {
                nulled(ours.data, path) for path in paths[1]
            }
            errors += bool(ours.errors)
        return errors

    def nulled(data, path):
        return () if data is None else (path[0], *nulled(data[path[0]], path[1:]))

    assert 30 < sum(asyncio.run(compare(seed)) for seed in range(60)) < 170


def test_introspection_is_that_of_graphql_core():
    text = core.get_introspection_query(specified_by_url=True, directive_is_repeatable=True)
    assert asyncio.run(served.execute(text)).data == asyncio.run(by_graphql_core(served, text)).data


def test_mutations_run_one_after_another():
    result = asyncio.run(schema.execute("mutation { a: slowly b: quickly c: slowly }", context_value=count()))
    assert result.data == {"a": 0, "b": 1, "c": 2}


def test_each_operation_of_a_document_is_run_by_its_name():
    text = "query a { one(number: 1) { name } } query b { skill { name } }"
    answers = [asyncio.run(schema.execute(text, operation_name=name)).data for name in "aba"]
    assert [list(each) for each in answers] == [["one"], ["skill"], ["one"]]


def test_a_large_answer_is_whole_and_lets_the_loop_run_meanwhile(monkeypatch):
    built, seen, tasks = [], [], []
    monkeypatch.setattr(Figure, "_check", lambda self, divisor: built.append(self))
    text = "{ many(size: 1000) { followers { " + " ".join(f"a{n}: foot" for n in range(10)) + " } } }"

    async def answer():
        working = asyncio.ensure_future(schema.execute(text))
        while not working.done():
            seen.append(len(built))
            tasks.append(len(asyncio.all_tasks()))
            await asyncio.sleep(0)
        return working.result()

    assert [len(each["followers"][0]) for each in asyncio.run(answer()).data["many"]] == [10] * 1000
    assert max(later - before for before, later in pairwise(seen)) <= 2 * VALUES_PER_TURN
    assert max(tasks) <= MAX_TASKS + 2
