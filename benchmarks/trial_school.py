"""A teacher's writes in a trial, one kind after another, each with the question that finds it again."""

import io
import random
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle

from PIL import Image

from benchmarks.trial_client import Client, RefusedError
from motion.formats.arrays import write_npz
from tests.motion.synthetic import dance

MOVE = "move:trial/practised"
BATCH = 5


@dataclass(frozen=True)
class Written:
    kind: str
    query: str
    # What the query's answer holds if the write was kept.
    expected: str
    # Of whoever asks, if that is not the teacher.
    secret: str | None = None


class School:
    def __init__(self, teacher: Client) -> None:
        self._teacher = teacher
        self._batches: list[str] = []
        self._ways: list[Callable[[str], Written]] = [
            *(self._chart, self._clip, self._link, self._course, self._practice, self._song),
            *(self._restriction, self._take, self._film, self._sheet),
        ]
        self._next = cycle(self._ways)

    def write(self) -> Written:
        return next(self._next)("".join(random.choices("bcdfghjklmnprstvz", k=12)))

    def faults(self, acknowledged: list[Written], curator: Client) -> list[str]:
        faults = []
        for each in acknowledged:
            asker = self._teacher.with_token(each.secret) if each.secret else self._teacher
            try:
                answer = asker.post(each.query)
                if each.expected not in str(answer):
                    raise RefusedError(answer)
                for path in _files_in(answer):
                    asker.fetch(path)
            except RefusedError as refusal:
                faults.append(f"{each.kind} {each.expected}: {str(refusal)[:200]}")
        counting = "query($id: ID) { learner(id: $id) { practice { totalCount } } }"
        sizes = {
            self._teacher.post(counting, id=key)["learner"]["practice"]["totalCount"] for key in self._batches
        }
        faults += [f"a batch of {BATCH} results left {size}" for size in sizes - {0, BATCH}]
        if curator.post('{ search(text: "Hers") { entity { name } } }')["search"]:
            faults.append("the library has a figure of the school")
        return faults

    def _change(self, field: str) -> dict:
        return self._teacher.post(f"mutation {{ made: {field} }}")["made"]

    def _figure(self, word: str) -> str:
        return self._change(f'createEntity(name: "Hers {word}", style: "Trial") {{ id }}')["id"]

    def _learner(self, word: str) -> str:
        return self._change(f'addLearner(input: {{name: "{word}"}}) {{ id }}')["id"]

    def _chart(self, word: str) -> Written:
        move = self._figure(word)
        self._change(f'setChart(move: "{move}", text: "Count | Step\\n1 | RF back") {{ drawn }}')
        return Written("chart", f'{{ chart(move: "{move}") {{ text }} }}', "RF back")

    def _clip(self, word: str) -> Written:
        self._change(f'addClip(move: "{MOVE}", video: "https://youtu.be/{word[:11]}", start: 5) {{ name }}')
        return Written("clip", f'{{ clips(move: "{MOVE}") {{ url }} }}', word[:11])

    def _film(self, word: str) -> Written:
        move, film = self._figure(word), io.BytesIO()
        Image.effect_noise((64, 64), 50).save(film, "GIF")
        self._teacher.run_job(f'uploadClip(move: "{move}", file: $file)', "film.gif", film.getvalue())
        return Written("uploaded clip", f'{{ clips(move: "{move}") {{ file }} }}', "/clips/")

    def _sheet(self, word: str) -> Written:
        rows = "".join(f"Hers {word} {step},{word},Bronze\n" for step in ("Walk", "Turn", "Lock"))
        self._teacher.run_job("ingest(files: [$file])", f"{word}.csv", f"Figure,Dance,Level\n{rows}".encode())
        return Written("sheet", f'{{ entities(style: "{word}", classes: [MOVE]) {{ totalCount }} }}', ": 3}")

    def _link(self, word: str) -> Written:
        made = (
            f'createStudentLink(learner: "{self._learner(word)}", address: "https://dance.example") {{ url }}'
        )
        secret = self._change(made)["url"].partition("#student=")[2]
        return Written("student link", "{ learner { name } }", word, secret=secret)

    def _course(self, word: str) -> Written:
        items = "[{section: NEW, minutes: 10}, {lesson: 2, section: NEW, minutes: 10}]"
        plan = f'title: "{word}", target: "{MOVE}", minutes: 10, course: {{style: "", figures: ["{MOVE}"]}}'
        key = self._change(f"savePlan(plan: {{{plan}, items: {items}}}) {{ id }}")["id"]
        return Written("course", f'{{ savedPlan(id: "{key}") {{ title }} }}', word)

    def _practice(self, word: str) -> Written:
        self._batches.append(learner := self._learner(word))
        results = " ".join(f'{{learner: "{learner}", moves: ["{MOVE}"], score: {n}}}' for n in range(BATCH))
        self._change(f"recordPractices(results: [{results}]) {{ id }}")
        return Written(
            "batch", f'{{ learner(id: "{learner}") {{ practice {{ totalCount }} }} }}', f": {BATCH}}}"
        )

    def _song(self, word: str) -> Written:
        self._change(f'addSong(title: "{word}", bpm: 90) {{ bpm }}')
        return Written("song", "{ songs { title } }", word)

    def _restriction(self, word: str) -> Written:
        learner = self._learner(word)
        self._change(f'addRestriction(learner: "{learner}", text: "no jumps") {{ id }}')
        return Written(
            "restriction", f'{{ learner(id: "{learner}") {{ restrictions {{ text }} }} }}', "no jumps"
        )

    def _take(self, word: str) -> Written:
        sending = f'sendTake(learner: "{self._learner(word)}", move: "{MOVE}", file: $file)'
        take = self._teacher.upload(sending, "take.npz", write_npz(dance(counts=8)))
        self._change(f'commentOnTake(id: "{take}", text: "{word}") {{ id }}')
        return Written("take", f'{{ take(id: "{take}") {{ file comments {{ text }} }} }}', word)


def _files_in(answer: dict) -> list[str]:
    [found] = answer.values()
    return [each["file"] for each in (found if isinstance(found, list) else [found]) if each.get("file")]
