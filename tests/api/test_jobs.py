import os
import threading
import time
from contextlib import closing

import pytest

from api.jobs.runner import MAX_WAITING, Jobs, JobStatus
from api.jobs.uploads import UploadFolder, remove_abandoned_uploads
from runtime.errors import BadInputError, LimitError, NotFoundError
from runtime.progress import task
from teach.state.opening import open_state
from teach.state.tables import jobs as table
from teach.viewer import Viewer
from tests.api.sockets import socket_to
from tests.graphs import sheet

TEACHER = Viewer("teacher")


@pytest.fixture
def replicas(workspace, monkeypatch):
    monkeypatch.setattr("api.jobs.runner.HEARTBEAT_SECONDS", 0.02)
    state = open_state(workspace)
    with closing(Jobs(state)) as first, closing(Jobs(state)) as second:
        yield first, second


def endless():
    with task("Turning", 2) as turning:
        turning.advance()
        while True:
            turning.advance(0)
            time.sleep(0.01)


def submit(jobs, work, kind="test", viewer=TEACHER, finally_=lambda: None):
    return jobs.submit(viewer, kind, work, finally_).id


def until(jobs, job_id, condition=lambda state: state.finished):
    for _ in range(2000):
        if condition(state := jobs.get(TEACHER, job_id)):
            return state
        time.sleep(0.01)
    pytest.fail(f"the job stayed {state}")


def test_another_replica_follows_and_cancels_a_job(replicas):
    first, second = replicas
    cleaned = threading.Semaphore(0)
    running, waiting = (submit(first, endless, finally_=cleaned.release) for _ in range(2))
    assert until(second, running, lambda state: state.progress).stage == "Turning"
    assert second.cancel(TEACHER, waiting).status is JobStatus.CANCELLED
    assert cleaned.acquire(timeout=20)
    second.cancel(TEACHER, running)
    assert until(second, running).status is JobStatus.CANCELLED
    assert cleaned.acquire(timeout=20)


def test_a_long_job_holds_up_only_its_own_kind(replicas):
    jobs = replicas[0]
    submit(jobs, endless, "train")
    behind, beside = submit(jobs, list, "train"), submit(jobs, lambda: {"score": 1}, "compare")
    assert until(jobs, beside).status is JobStatus.DONE
    assert (jobs.result(TEACHER, beside), jobs.get(TEACHER, behind).status) == (
        {"score": 1},
        JobStatus.WAITING,
    )
    assert jobs.cancel(TEACHER, beside).status is JobStatus.DONE


def test_accounts_take_turns(replicas):
    jobs, other, started, go = replicas[0], Viewer("other"), [], threading.Event()
    for kind in ("compare", "ingest"):
        submit(jobs, endless, kind)
    waiting = submit(jobs, list, "load")
    # Her two long jobs leave room for someone else's, of the same kind too.
    submit(jobs, lambda: go.wait(20), "compare", other)
    for viewer in (other, other, Viewer("third"), Viewer("other", "learner:1"), Viewer("third")):
        submit(
            jobs, lambda viewer=viewer: started.append(viewer.learner or viewer.account), "compare", viewer
        )
    go.set()
    until(jobs, waiting, lambda _: len(started) == 5)
    assert started == ["third", "learner:1", "third", "other", "other"]
    assert jobs.get(TEACHER, waiting).status is JobStatus.WAITING


def test_a_failure_has_its_code_and_a_crash_tells_nothing(replicas):
    def refuse():
        raise BadInputError("No beat.", "Give a tempo.")

    jobs = replicas[0]
    refused, crashed = (until(jobs, submit(jobs, work)) for work in (refuse, lambda: {}["secret"]))
    assert (refused.error, refused.error_code) == ("No beat. Give a tempo.", "BAD_INPUT")
    assert (crashed.error_code, "secret" in crashed.error) == ("INTERNAL", False)


def test_the_jobs_of_a_stopped_or_killed_server_report_that_they_failed(replicas, workspace):
    first, second = replicas
    running, waiting = submit(first, endless), submit(first, endless)
    until(first, running, lambda state: state.stage)
    first.close()
    assert {second.get(TEACHER, each).error_code for each in (running, waiting)} == {"UNAVAILABLE"}
    with open_state(workspace).begin() as connection:
        connection.execute(table.update().values(status="running", error=None, heartbeat=time.time() - 60))
    assert second.get(TEACHER, running).error.startswith("The server stopped")


def test_a_stop_does_not_wait_for_a_job_that_reports_nothing(replicas, monkeypatch):
    monkeypatch.setattr("api.jobs.runner.STOPPING_SECONDS", 0.05)
    (first, second), freed = replicas, threading.Event()
    silent = submit(first, lambda: freed.wait(20))
    until(first, silent, lambda state: state.status is JobStatus.RUNNING)
    first.close()
    assert second.get(TEACHER, silent).error_code == "UNAVAILABLE"
    freed.set()
    assert until(second, silent, lambda state: state.status is JobStatus.DONE).error is None


def test_a_job_is_its_accounts_and_its_learners(replicas):
    jobs, pupil = replicas[0], Viewer("teacher", "learner:1")
    own, theirs = submit(jobs, list), submit(jobs, list, viewer=pupil)
    seen = {
        viewer: [state.id for state in jobs.newest(viewer)]
        for viewer in (TEACHER, pupil, Viewer("teacher", "learner:2"), Viewer("other"))
    }
    assert list(seen.values()) == [[theirs, own], [theirs], [], []]
    until(jobs, own)
    assert jobs.result(pupil, own) is None
    with pytest.raises(NotFoundError):
        jobs.cancel(pupil, own)


def test_one_accounts_queue_is_bounded_and_leaves_room_for_others(replicas):
    jobs = replicas[0]
    for _ in range(MAX_WAITING):
        submit(jobs, endless)
    with pytest.raises(LimitError):
        submit(jobs, endless)
    assert submit(jobs, list, viewer=Viewer("other"))


@pytest.mark.one_engine
def test_a_subscription_follows_a_job_to_its_result(graphql, tmp_path):
    upload = "mutation($file: Upload!) { ingestSyllabus(file: $file) { id } }"
    job = graphql(upload, role="teacher", files={"file": sheet(tmp_path)})["ingestSyllabus"]["id"]
    following = "subscription($id: ID!) { job(id: $id) { status result } }"
    with socket_to(graphql, "teacher") as socket:
        last = list(socket.follow(following, id=job))[-1]["data"]["job"]
    assert (last["status"], last["result"]["rejected"]) == ("DONE", 0)
    with socket_to(graphql, "curator") as socket:
        assert [each["errors"][0]["extensions"]["code"] for each in socket.follow(following, id=job)] == [
            "NOT_FOUND"
        ]


def test_only_the_uploads_of_a_killed_server_are_swept_away(workspace):
    in_use, new = UploadFolder(workspace, TEACHER), workspace.folder("uploads") / "new"
    abandoned = new.with_name("abandoned")
    for folder in (new, abandoned / "0"):
        folder.mkdir(parents=True)
    for folder in (in_use.path, abandoned):
        os.utime(folder, (0, time.time() - 60))
    remove_abandoned_uploads(workspace)
    assert in_use.path.exists()
    in_use.remove()
    assert list(new.parent.iterdir()) == [new]
