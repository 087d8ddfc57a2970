"""A student's link, and the takes that he sends with it."""

import os
import time
from dataclasses import replace

import av
import pytest

from api.jobs.outputs import remove_old_outputs
from motion.clip import cut
from motion.formats.arrays import write_npz
from tests.api.world import only
from tests.graphs import sheet
from tests.motion.feedback import injected_faults as inject
from tests.motion.pose.studio import solo, write_video
from tests.motion.synthetic import dance, retake

pytestmark = pytest.mark.one_engine

WHISK = "move:waltz/whisk"
LINK = (
    'mutation { createStudentLink(learner: "Ana", address: "https://dance.example/") { url qrCode warning } }'
)
SEND = 'mutation($f: Upload!, $move: String!) { sendTake(file: $f, move: $move, message: "Hello") { id } }'
TAKE = """query($id: ID!) { take(id: $id) {
    file score answeredAt comments { count seconds text } check { summary score cues { count } } } }"""


class School:
    def __init__(self, graphql, folder):
        self.graphql, self.folder = graphql, folder

    def ask(self, query, role="teacher", **variables):
        return only(self.graphql(query, role=role, **variables))

    def refusal(self, query, role, **variables):
        return self.graphql.ask(query, role=role, **variables)["errors"][0]["extensions"]["code"]

    def link(self, role="ana"):
        link = self.ask(LINK.replace("Ana", role))
        self.graphql.secrets[role] = link["url"].removeprefix("https://dance.example/#student=")
        return link

    def saved(self, motion):
        (self.folder / "take.npz").write_bytes(write_npz(motion))
        return self.folder / "take.npz"

    def send(self, file, move=WHISK):
        take = self.ask(SEND, "ana", files={"f": file}, move=move)["id"]
        job = self.ask("{ jobs(first: 1) { nodes { id } } }", "ana")["nodes"][0]["id"]
        assert self.graphql.finish(job, "ana")["status"] == "DONE"
        return take, self.ask(TAKE, "ana", id=take)

    def mastery(self):
        return self.ask("{ learner { mastery { nodes { value } } } }", "ana")["mastery"]["nodes"]

    def fetch(self, path, role):
        return self.graphql.http.get(path, headers={"Authorization": f"Bearer {self.graphql.secrets[role]}"})


@pytest.fixture
def school(graphql, tmp_path):
    school = School(graphql, tmp_path)
    for fields, file in (
        ("ingestSyllabus(file: $f)", sheet(tmp_path)),
        (f'ingestMotion(files: [$f], move: "{WHISK}")', school.saved(dance(seed=1))),
    ):
        job = school.ask(f"mutation($f: Upload!) {{ {fields} {{ id }} }}", files={"f": file})["id"]
        assert graphql.finish(job, "teacher")["status"] == "DONE"
    for name in ("ana", "ben"):
        school.ask("mutation($name: String) { addLearner(input: {name: $name}) { id } }", name=name)
        school.link(name)
    return school


def test_a_take_enters_the_record_once_and_only_by_the_teachers_word(school):
    take, seen = school.send(school.saved(inject.misplaced(dance(seed=1, bpm=100), 9, "left arm", 1).motion))
    assert seen["check"]["score"] > 50 and seen["check"]["cues"][0]["count"] == 9 and school.mastery() == []
    assert school.ask("{ takes(answered: false) { nodes { learnerName message } } }")["nodes"] == [
        {"learnerName": "ana", "message": "Hello"}
    ]
    comment = (
        'mutation($id: ID!, $count: Int) { commentOnTake(id: $id, count: $count, text: "Arm up") { id } }'
    )
    answer = "mutation($id: ID!) { answerTake(id: $id, score: 50) { id } }"
    for query in (comment, answer):
        assert school.refusal(query, "ana", id=take) == "FORBIDDEN"
    assert school.refusal(comment, "teacher", id=take, count=17) == "BAD_INPUT"
    for query in (comment, answer, answer):
        school.ask(query, id=take, count=9)

    seen = school.ask(TAKE, "ana", id=take)
    assert seen["comments"] == [{"count": 9, "seconds": pytest.approx(8 * 0.6, abs=0.35), "text": "Arm up"}]
    assert (seen["score"], school.mastery()) == (50, [{"value": 50}])
    assert school.ask("{ learner { practice { totalCount } } }", "ana")["practice"]["totalCount"] == 1
    assert school.ask("{ takes(answered: false) { totalCount } }")["totalCount"] == 0
    [drill] = school.ask("{ week { drills { name how } } }", "ana")["drills"]
    assert drill["name"] == "Freeze and check" and "left arm" in drill["how"]
    assert school.ask("{ takes { totalCount } }", "ben")["totalCount"] == 0
    assert [
        school.fetch(seen["file"], role).status_code for role in ("ana", "teacher", "ben", "curator")
    ] == [200, 200, 404, 404]


def test_the_reference_sent_back_is_named_a_copy_and_raises_nothing(school):
    reference = dance(seed=1)
    trimmed = replace(reference, joints=reference.joints[30:-30], confidence=None, beats=None)
    for copy in (reference, trimmed):
        check = school.send(school.saved(copy))[1]["check"]
        assert check["score"] is None and "copy of the reference" in check["summary"]
    honest = {"f": school.saved(retake(seed=1, bpm=100))}
    job = school.ask(
        f'mutation($f: Upload!) {{ compare(student: $f, move: "{WHISK}") {{ id }} }}', "ana", files=honest
    )
    assert school.graphql.finish(job["id"], "ana")["result"]["recorded"] is None
    assert (
        school.refusal(f'mutation {{ recordPractice(moves: ["{WHISK}"], score: 100) {{ id }} }}', "ana")
        == "FORBIDDEN"
    )
    assert school.mastery() == []


def test_a_video_is_kept_playable_for_sixty_days_even_with_nothing_to_compare_it_with(school, workspace):
    write_video(school.folder / "IMG_1.MOV", solo(dance().joints[:20:2]), codec="mpeg4")
    take, seen = school.send(school.folder / "IMG_1.MOV", "Spin Turn")
    assert "no recording to compare with" in seen["check"]["summary"]
    [kept] = workspace.folder("outputs").rglob("*.*")
    with av.open(str(kept)) as video:
        assert (kept.name, video.streams.video[0].codec.name) == ("take.mp4", "h264")
    for days, is_kept in ((59, True), (61, False)):
        for folder in kept.parents[:2]:
            os.utime(folder, (0, time.time() - days * 86_400))
        remove_old_outputs(workspace)
        assert bool(school.ask(TAKE, id=take)["file"]) is is_kept
    (school.folder / "notes.html").write_text("<script>")
    assert school.refusal(SEND, "ana", files={"f": school.folder / "notes.html"}, move=WHISK) == "BAD_INPUT"


def test_a_link_ends_when_it_is_replaced_ended_or_old(school):
    viewer, secrets = "{ viewer { role } }", school.graphql.secrets
    secrets["earlier"] = secrets["ana"]
    link = school.link()
    assert link["qrCode"].startswith("data:image/svg+xml") and link["warning"] is None
    assert school.ask(viewer, "ana") == {"role": "LEARNER"} and school.refusal(LINK, "ana") == "FORBIDDEN"
    assert school.refusal(viewer, "earlier") == "UNAUTHENTICATED"
    school.ask('mutation { endStudentLink(learner: "Ana") }')
    assert school.refusal(viewer, "ana") == "UNAUTHENTICATED" and school.ask(viewer, "ben")
    brief = school.ask(LINK.replace('"https://dance.example/"', '"http://127.0.0.1:8000", days: 1e-9'))
    secrets["ana"] = brief["url"].partition("=")[2]
    assert "only on this computer" in brief["warning"] and school.refusal(viewer, "ana") == "UNAUTHENTICATED"
    assert school.ask('{ studentLinkExpiry(learner: "Ana") }') is None


def test_a_part_is_offered_a_part_of_the_score_and_mends_no_fault(school):
    def open_after(motion):
        take, seen = school.send(school.saved(motion))
        school.ask("mutation($id: ID!) { answerTake(id: $id, score: 90) { id } }", id=take)
        return seen["check"]["score"], len(school.ask("{ learner { faults { name } } }", "ana")["faults"])

    whole = retake(seed=1, bpm=100)
    assert open_after(inject.misplaced(whole, 11, "left arm", 1).motion)[1] == 1
    assert open_after(cut(whole, 0, 4.8)) == (pytest.approx(55, abs=2), 1)
    assert open_after(whole)[1] == 0
