"""Requests generated from the schema, and broken ones, sent by callers who must learn nothing private.

Most start from a field's valid operation and change a part, so that they get past its first check.
"""

import json
import random
from collections import Counter

import graphql as gql

from api.schema import schema
from tests.api.world import CANARY, OPERATIONS, PRIVATE

# These load large models.
LEFT_OUT = {"trainModel", "addPictures"}
# These would soon leave nothing to ask about, so they are valid only towards the end.
DESTRUCTIVE = ("delete", "erase", "merge", "remove", "revoke", "withdraw", "createStudentLink", "end")
SLOWEST_SECONDS = 60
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
TEXTS = {
    ("style", "meant"): ["Waltz", "Quickstep", "Break", "House", "walz"],
    ("level", "to"): ["Bronze", "Newcomer", "Gold", "Beginner", "advanced"],
    ("move", "moves", "figures", "knows", "approved", "again", "include", "avoid", "before", "of"): [
        *("Whisk", "Spin Turn", "Closed Change", "Chassé", "move:waltz/kestrel-lift"),
    ],
    ("text", "restrictions", "rest", "gently"): [
        *("sore left knee until March", "no jumps", "knee", "frozen sholder, ok to turn"),
        "Count | Step | Turn\n1 | LF fwd | 1/4 L\n2 | RF side | 1/8 L\n3 | LF closes to RF |",
        "Leader\nCount | Step\nS | RF back\nQ& | LF side\nFollower\nCount | Step\nS | LF fwd",
    ],
    ("question",): [
        "how do I dance the whisk",
        "what comes before a spin turn?",
        "drills for stiff knees",
        "lift",
    ],
    ("timing", "metre"): ["123", "SQQ", "1a2", "3/4", "0/0"],
    ("room",): ["6x4", "8 x 12 m", "0x0", "1e9x1"],
    ("video", "address"): [
        "https://youtu.be/aaaaaaaaaa1?t=7",
        "https://dance.example/a.mp4",
        "javascript:1",
        "http://[",
    ],
}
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


def examples(world):
    """By kind and name of field, the arguments of its valid operation on this world."""
    values = world.ids | world.files | {"frames": OTHERS["JSON"][5]}
    return {
        (operation.operation.value, field.name.value): {
            each.name.value: gql.value_from_ast_untyped(each.value, values) or None
            for each in field.arguments or ()
        }
        for operation in OPERATIONS
        for field in operation.selection_set.selections
    }


class Generator:
    def __init__(self, world, seed):
        self.chance = random.Random(seed)
        self.examples = examples(world)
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

    def request(self, own_examples, may_change, may_destroy):
        """The field's name, and the arguments of an HTTP POST. Some of a caller's own ids are swapped."""
        kind, name, field = self.chance.choice(self.fields)
        self.declared, self.variables, self.files = [], {}, {}
        example = {
            argument: value if self.chance.random() < 0.1 else own_examples[kind, name][argument]
            for argument, value in self.examples.get((kind, name), {}).items()
        }
        is_allowed = kind == "query" or (may_change and (may_destroy or not name.startswith(DESTRUCTIVE)))
        selection = self.select(name, field, 3, example if is_allowed else {})
        query = f"{kind}{f'({commas(self.declared)})' if self.declared else ''} {{ {selection} }}"
        body = json.dumps({"query": query, "variables": self.variables})
        if self.chance.random() < 0.2:
            name, body = "malformed", self.damage(body.encode()).decode(errors="replace")
        if not self.files:
            return name, {"content": body, "headers": {"Content-Type": "application/json"}}
        places = json.dumps({place: [place] for place in self.files})
        places = self.damage(places.encode()).decode(errors="replace") if name == "malformed" else places
        return name, {"data": {"operations": body, "map": places}, "files": self.files, "headers": {}}

    def select(self, name, field, depth, example):
        arguments = []
        for argument, definition in field.args.items():
            if gql.is_required_argument(definition) or self.is_given(argument, example, len(field.args)):
                variable = f"v{len(self.declared)}"
                self.declared.append(f"${variable}: {definition.type}")
                self.variables[variable] = self.value(
                    definition.type, f"variables.{variable}", argument, example.get(argument)
                )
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
            f"{f'{prefix}{name}: ' if prefix else ''}{self.select(name, field, depth - 1, {})}"
            for name, field in kind.fields.items()
            if (
                gql.is_leaf_type(gql.get_named_type(field.type))
                and not (prefix and name not in ("name", "song", "result", "title"))
            )
            or (depth > 0 and self.chance.random() < 0.6)
        ]
        return " ".join(["__typename", *chosen])

    def is_given(self, name, example, among):
        return self.chance.random() < (0.95 if name in example else min(0.35, 1.5 / among))

    def value(self, kind, place, name, example):
        kind, chance = gql.get_nullable_type(kind), self.chance
        example = example if chance.random() < 0.8 else None
        if gql.is_list_type(kind):
            items = example or [None] * chance.choice([0, 1, 1, 2, 3])
            return [self.value(kind.of_type, f"{place}.{n}", name, item) for n, item in enumerate(items)]
        if gql.is_input_object_type(kind):
            example = example or {}
            wanted = [
                key
                for key, field in kind.fields.items()
                if gql.is_required_input_field(field) or self.is_given(key, example, len(kind.fields))
            ]
            return {
                key: self.value(kind.fields[key].type, f"{place}.{key}", key, example.get(key))
                for key in wanted
            }
        if example is not None and kind.name == "Upload":
            content = example.read_bytes()
            self.files[place] = ("upload" + example.suffix, chance.choice([content, self.damage(content)]))
            return None
        if example is not None:
            return example
        if gql.is_enum_type(kind):
            return chance.choice(list(kind.values))
        if kind.name == "Upload":
            suffix, content = chance.choice(self.contents)
            content = chance.choice(
                [content[: chance.randrange(2000)], self.damage(content[:4000]), chance.randbytes(99)]
            )
            self.files[place] = ("upload" + chance.choice([suffix, chance.choice(SUFFIXES)]), content)
            return None
        fitting = next((texts for names, texts in TEXTS.items() if name in names), None)
        if kind.name in ("ID", "String") and fitting and chance.random() < 0.7:
            text = chance.choice(fitting)
            return chance.choice([text, text, self.damage(text.encode()).decode(errors="replace")])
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


def fuzz(world, roles, requests, seed, forbidden=(), rivals_world=None):
    """How the requests ended, by code; each crash or leak; and the fields that gave no answer.

    The roles whose names start with "rival" have the records of `rivals_world`, if there is one.
    """
    graphql = world.graphql
    generator, outcomes, faults, jobs = Generator(world, seed), Counter(), [], []
    unanswered, rivals = {name for _, name, _ in generator.fields}, examples(rivals_world or world)
    forbidden = [CANARY, "Traceback", '"INTERNAL"', *forbidden]

    def inspect(text, sent):
        faults.extend(f"{word} after {str(sent)[:1500]}" for word in forbidden if word in text)

    def settle():
        while jobs:
            job_id, role, sent = jobs.pop()
            inspect(json.dumps(graphql.finish(job_id, role=role)), sent)

    for number in range(requests):
        role = generator.chance.choice(roles)
        # A curator's valid changes would take the library's figures away from everyone.
        name, request = generator.request(
            rivals if role.startswith("rival") else generator.examples,
            role not in ("curator", "stranger"),
            number > 0.7 * requests,
        )
        if "eraseLearner" in str(request.get("content")):
            # A learner's jobs are erased with them.
            settle()
        request["headers"]["Authorization"] = f"Bearer {graphql.secrets[role]}"
        answer = graphql.http.post("/graphql", **request)
        sent = (
            role,
            request.get("content") or request["data"],
            {key: file[0] for key, file in request.get("files", {}).items()},
        )
        if answer.status_code >= 500:
            faults.append(f"HTTP {answer.status_code} after {sent}")
        if answer.elapsed.total_seconds() > SLOWEST_SECONDS:
            faults.append(f"{answer.elapsed} for {sent}")
        inspect(answer.text, sent)
        outcomes[
            next((error["extensions"]["code"] for error in answer.json().get("errors", ())), "answered")
        ] += 1
        made = (answer.json().get("data") or {}).get(name)
        unanswered -= {name} if "errors" not in answer.json() else set()
        if isinstance(made, dict) and made.get("__typename") == "Job":
            jobs.append((made["id"], role, sent))
        if len(jobs) > 5:
            settle()
    settle()
    return outcomes, faults, unanswered
