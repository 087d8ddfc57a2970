"""Requests generated from the schema, and broken ones, sent by callers who must learn nothing private."""

import json
import random
from collections import Counter

import graphql as gql

from api.schema import schema
from tests.api.world import CANARY, PRIVATE

# These load large models.
LEFT_OUT = {"trainModel", "addPictures"}
RESTORE = "mutation($sheet: Upload!) { ingest(files: [$sheet], restore: true) { id } }"
NAMES = [
    "Whisk",
    "move:waltz/whisk",
    "move:waltz/natural-turn",
    "Waltz",
    "style:waltz",
    "Bronze",
    "Break",
    "Natural Turn",
]
ODD_TEXT = [
    "",
    " ",
    "\0",
    "a\0b",
    "' OR 1=1 //",
    "<b>é</b>",
    "=1+1",
    "../..",
    "%",
    "*",
    "😀" * 30,
    "x" * 5000,
    "\n",
    "-1",
    "learner:",
    "job:",
    "routine:..",
]
NUMBERS = {
    "Int": [1, 2, 3, 8, 45, 45, 0, -1, 1000, 2**31 - 1, -(2**31)],
    "Float": [0.5, 30, 80, 120, 0, -1, 1e-300, 1e300],
}
OTHERS = {
    "Boolean": [True, False],
    "Date": ["2026-01-01", "0001-01-01", "9999-12-31", "never"],
    "DateTime": [
        "2026-01-01T10:00:00Z",
        "2026-01-01T10:00:00",
        "0001-01-01T00:00:00+14:00",
        "9999-12-31T23:59:59-12:00",
    ],
    "JSON": [
        [],
        {},
        7,
        "x",
        [None],
        [[[0, 0, 0]] * 33] * 30,
        [[[1e300, 0, 0]] * 24] * 30,
        [[["a"]]],
        [{"a": 1}],
    ],
}
SUFFIXES = [".csv", ".xlsx", ".npz", ".wav", ".mp4", ".bvh", ".ttl", ".json", ".pdf", ".zip", ""]
commas = ", ".join


class Generator:
    def __init__(self, world, seed):
        self.chance = random.Random(seed)
        self.ids = [each for name, each in world.ids.items() if name in PRIVATE]
        self.own = world.ids["classmate"]
        self.contents = [(path.suffix, path.read_bytes()) for path in world.files.values()]
        roots = {"query": schema._schema.query_type, "mutation": schema._schema.mutation_type}
        self.fields = [
            (kind, *field)
            for kind, root in roots.items()
            for field in root.fields.items()
            if field[0] not in LEFT_OUT
        ]

    def request(self):
        """The field's name, and the arguments of an HTTP POST."""
        kind, name, field = self.chance.choice(self.fields)
        self.declared, self.variables, self.files = [], {}, {}
        selection = self.select(name, field, 3)
        query = f"{kind}{f'({commas(self.declared)})' if self.declared else ''} {{ {selection} }}"
        body = json.dumps({"query": query, "variables": self.variables})
        if self.chance.random() < 0.2:
            name, body = "malformed", self.damage(body.encode()).decode(errors="replace")
        if not self.files:
            return name, {"content": body, "headers": {"Content-Type": "application/json"}}
        places = json.dumps({place: [place] for place in self.files})
        places = self.damage(places.encode()).decode(errors="replace") if name == "malformed" else places
        return name, {"data": {"operations": body, "map": places}, "files": self.files, "headers": {}}

    def select(self, name, field, depth):
        arguments = []
        for argument, definition in field.args.items():
            if gql.is_required_argument(definition) or self.chance.random() < 0.35:
                variable = f"v{len(self.declared)}"
                self.declared.append(f"${variable}: {definition.type}")
                self.variables[variable] = self.value(definition.type, f"variables.{variable}", argument)
                arguments.append(f"{argument}: ${variable}")
        head = f"{name}({commas(arguments)})" if arguments else name
        kind = gql.get_named_type(field.type)
        if gql.is_leaf_type(kind):
            return head
        if gql.is_abstract_type(kind):
            kinds = schema._schema.get_possible_types(kind)
            return f"{head} {{ {' '.join(f'... on {each} {{ {self.members(each, 0, each.name)} }}' for each in kinds)} }}"
        return f"{head} {{ {self.members(kind, depth)} }}"

    def members(self, kind, depth, prefix=""):
        chosen = [
            f"{f'{prefix}{name}: ' if prefix else ''}{self.select(name, field, depth - 1)}"
            for name, field in kind.fields.items()
            if (
                gql.is_leaf_type(gql.get_named_type(field.type))
                and not (prefix and name not in ("name", "song", "result", "title"))
            )
            or (depth > 0 and self.chance.random() < 0.6)
        ]
        return " ".join(["__typename", *chosen])

    def value(self, kind, place, name):
        kind, chance = gql.get_nullable_type(kind), self.chance
        if gql.is_list_type(kind):
            return [
                self.value(kind.of_type, f"{place}.{n}", name) for n in range(chance.choice([0, 1, 1, 2, 3]))
            ]
        if gql.is_input_object_type(kind):
            wanted = [
                key
                for key, field in kind.fields.items()
                if gql.is_required_input_field(field) or chance.random() < 0.3
            ]
            return {key: self.value(kind.fields[key].type, f"{place}.{key}", key) for key in wanted}
        if gql.is_enum_type(kind):
            return chance.choice(list(kind.values))
        if kind.name == "Upload":
            suffix, content = chance.choice(self.contents)
            content = chance.choice(
                [content[: chance.randrange(2000)], self.damage(content[:4000]), chance.randbytes(99)]
            )
            self.files[place] = ("upload" + chance.choice([suffix, chance.choice(SUFFIXES)]), content)
            return None
        if kind.name in ("ID", "String"):
            private = kind.name == "ID" and name not in ("head", "tail", "target")
            return chance.choice(
                chance.choices([NAMES, ODD_TEXT, self.ids, [self.own]], [6, 2, 1 + 8 * private, 2 * private])[
                    0
                ]
            )
        return chance.choice((NUMBERS | OTHERS)[kind.name])

    def damage(self, content):
        start = self.chance.randrange(len(content))
        filler = self.chance.choice(
            [b"", b"{", b'"', b"[[[", b"null", b"\\ud800", b"\xff", b"...", b"@defer", b"1e999"]
        )
        return content[:start] + filler + content[start + self.chance.choice([0, 1, 5, 10**6]) :]


def fuzz(world, roles, requests, seed, forbidden=()):
    """How the requests ended, by code, and each crash or leak."""
    graphql = world.graphql
    generator, outcomes, faults, jobs = Generator(world, seed), Counter(), [], []
    forbidden = [CANARY, "Traceback", '"INTERNAL"', *forbidden]

    def inspect(text, sent):
        faults.extend(f"{word} after {str(sent)[:1500]}" for word in forbidden if word in text)

    def settle():
        while jobs:
            job_id, role, sent = jobs.pop()
            inspect(json.dumps(graphql.finish(job_id, role=role)), sent)

    for number in range(1, requests + 1):
        if number % 500 == 0:
            # The curators among the callers delete and merge, which would leave nothing to find.
            graphql.finish(graphql(RESTORE, files={"sheet": world.files["sheet"]})["ingest"]["id"])
        (name, request), role = generator.request(), generator.chance.choice(roles)
        request["headers"]["Authorization"] = f"Bearer {graphql.secrets[role]}"
        answer = graphql.http.post("/graphql", **request)
        sent = (
            role,
            request.get("content") or request["data"],
            {key: file[0] for key, file in request.get("files", {}).items()},
        )
        if answer.status_code >= 500:
            faults.append(f"HTTP {answer.status_code} after {sent}")
        inspect(answer.text, sent)
        outcomes[
            next((error["extensions"]["code"] for error in answer.json().get("errors", ())), "answered")
        ] += 1
        made = (answer.json().get("data") or {}).get(name)
        if isinstance(made, dict) and made.get("__typename") == "Job":
            jobs.append((made["id"], role, sent))
        if len(jobs) > 5:
            settle()
    settle()
    return outcomes, faults
