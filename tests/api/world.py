"""One teacher's private records, made through the API, and a valid operation on them for each field."""

import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

import graphql as gql
from PIL import Image

from motion.formats.writing import writer_for
from motion.music.synthesis import Piece
from tests.api.sockets import socket_to
from tests.graphs import sheet
from tests.motion.synthetic import aistpp_pickle, dance

# Stands in every private text, and is never sent by anyone else.
CANARY = "Canary"
PRIVATE = {"learner", "class", "plan", "practice", "routine", "job", "sent", "token", "stream"}
# Variables that exist only once earlier operations have run.
LOOKED_UP = {
    "review": "{ reviews(kind: LINK, first: 1) { nodes { id } } }",
    "offer": "{ reviews(kind: OFFER, first: 1) { nodes { id } } }",
    "recording": '{ entities(kind: "recording", first: 1) { nodes { id } } }',
}
STRANGERS = ("stranger", "classmate")
PUSH = "mutation($stream: ID!) { pushFrames(stream: $stream, frames: [null]) { load } }"
OPERATIONS = gql.parse(Path(__file__).with_name("operations.graphql").read_text()).definitions


def only(answer):
    [value] = answer.values()
    return value


def variables_of(operation):
    return [each.variable.name.value for each in operation.variable_definitions or ()]


def uploads(folder, scale=1, mark=CANARY):
    files = {
        name: folder / file
        for name, file in (
            ("song", f"{mark}.wav"),
            ("take", "take.npz"),
            ("picture", "pose.png"),
            ("film", "film.gif"),
            ("aistpp", "motions.zip"),
        )
    }
    files["sheet"] = sheet(folder)
    files["song"].write_bytes(Piece(bpm=112, form=("ABAC" * scale)[:scale]).wav())
    files["take"].write_bytes(writer_for(files["take"], None)(dance(counts=16 * scale)))
    Image.radial_gradient("L").save(files["picture"])
    Image.radial_gradient("L").save(files["film"])
    with zipfile.ZipFile(files["aistpp"], "w") as archive:
        for n in range(scale):
            archive.writestr(
                f"motions/gBR_sBM_cAll_d{4 + n // 10:02}_mBR4_ch{n % 10 + 1:02}.pkl", aistpp_pickle(n)
            )
    files["roll"] = sheet(
        folder, "Name,Age\n" + "".join(f"Pupil {n},12\n" for n in range(3 * scale)), "class.csv"
    )
    chapters = (
        f"# Waltz {n}\n\nThe Whisk is a figure in which the feet cross behind.\n" for n in range(scale)
    )
    files["book"] = sheet(folder, "\n".join(chapters), "book.md")
    videos = "".join(f"https://youtu.be/v{n:010},Waltz whisk lesson {n}\n" for n in range(20 * scale))
    files["videos"] = sheet(folder, f"URL,Title\n{videos}", "videos.csv")
    return files


@dataclass
class World:
    graphql: object
    files: dict
    ids: dict

    def make(self, name, query, **variables):
        self.ids[name] = only(self.graphql(query, role="teacher", **variables))["id"]
        return self.ids[name]

    def result(self, name, query, **variables):
        job = self.graphql.finish(self.make(name, query, **variables), role="teacher")
        assert job["status"] == "DONE", job
        return job["result"]

    def ask(self, operation, role):
        names = variables_of(operation)
        for name in LOOKED_UP.keys() & set(names) - self.ids.keys():
            self.ids[name] = only(self.graphql(LOOKED_UP[name]))["nodes"][0]["id"]
        if "stream" in names:
            # A stream is its own token's. A stranger tries the teacher's.
            opener = "teacher" if role in STRANGERS else role
            self.ids["stream"] = only(self.graphql("mutation { openLoadStream(fps: 30) }", role=opener))
        values = self.ids | {"frames": dance().joints[:30].tolist() if "frames" in names else None}
        variables = {name: values[name] for name in names if name not in self.files}
        text = operation.loc.source.body[operation.loc.start : operation.loc.end]
        if operation.operation is gql.OperationType.SUBSCRIPTION:
            with socket_to(self.graphql, role) as socket, ThreadPoolExecutor(1) as waiting:
                answer = waiting.submit(next, socket.follow(text, **variables))
                while "stream" in names and wait([answer], 0.05).not_done:
                    self.graphql(PUSH, role=opener, stream=self.ids["stream"])
                return answer.result()
        files = {name: self.files[name] for name in names if name in self.files}
        return self.graphql.ask(text, role=role, files=files, **variables)


def build_world(graphql, files, move="move:waltz/whisk", other="move:waltz/spin-turn", mark=CANARY):
    """`graphql.secrets` gains "learner", and "classmate" for another student of the same teacher."""
    style, source = move.partition(":")[2].partition("/")[0], f"syllabus:{files['sheet'].name}"
    world = World(graphql, files, {"move": move, "other": other, "style": f"style:{style}", "source": source})
    ids, make = world.ids, world.make
    world.result(
        "import", "mutation($f: Upload!) { ingestSyllabus(file: $f) { id } }", files={"f": files["sheet"]}
    )
    shared = graphql("mutation($f: Upload!) { ingestSyllabus(file: $f) { id } }", files={"f": files["sheet"]})
    graphql.finish(only(shared)["id"])
    scoped = "mutation($id: ID!) { createLearnerToken(learner: $id) { id secret } }"
    for name, text in (("classmate", "Student 2"), ("learner", mark)):
        make(name, "mutation($n: String!) { addLearner(input: {name: $n}) { id } }", n=text)
        graphql.secrets[name] = only(graphql(scoped, role="teacher", id=ids[name]))["secret"]
    make("token", scoped, id=ids["learner"])
    make(
        "class",
        "mutation($text: String!, $ids: [ID!]) { addClass(name: $text, members: $ids) { id } }",
        text=mark,
        ids=[ids["learner"], ids["classmate"]],
    )
    own = {"id": ids["learner"], "text": mark, "move": move}
    make(
        "practice",
        "mutation($id: ID, $text: String!, $move: String!) { recordPractice(learner: $id, moves: [$move], score: 80, note: $text) { id } }",
        **own,
    )
    make(
        "plan",
        "mutation($id: ID, $text: String!, $move: ID!) { savePlan(plan: {learner: $id, title: $text, target: $move, minutes: 10, items: [{section: NEW, minutes: 10}]}) { id } }",
        **own,
    )
    make(
        "sent",
        "mutation($id: ID, $text: String!, $move: String!, $f: Upload!) { sendTake(learner: $id, move: $move, message: $text, file: $f) { id } }",
        files={"f": files["take"]},
        **own,
    )
    ids["file"] = world.result(
        "job", "mutation($id: ID) { exportLearner(id: $id) { id } }", id=ids["learner"]
    )["file"]
    choreograph = "mutation($f: Upload!, $id: ID) { choreograph(song: $f, learner: $id) { id } }"
    ids["routine"] = world.result("choreography", choreograph, id=ids["learner"], files={"f": files["song"]})[
        "id"
    ]
    return world
