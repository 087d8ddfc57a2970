"""Long work runs in the background. Its state is in the database, so any replica can report or cancel it."""

import logging
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any

import orjson
import sqlalchemy as sa

from api import metrics
from api.errors import explained
from api.jobs.turns import JobTurns
from runtime import progress
from runtime.errors import DanceKGError, LimitError, NotFoundError, UnavailableError
from runtime.state.database import exclusive
from teach.learners.privacy import refuse_if_erased
from teach.state.tables import jobs
from teach.viewer import Viewer

logger = logging.getLogger("dancekg.api")

PREFIX = "job:"
MAX_WAITING = 20
KEPT_FOR = timedelta(days=7)
HEARTBEAT_SECONDS = 0.5
# A server that has said nothing of its job for this long has died.
SILENCE_SECONDS = 20
# A job may report no progress for a while, and a container is killed 10 s after it is asked to stop.
STOPPING_SECONDS = 4
INTERRUPTED = UnavailableError("The server stopped before the job was done.", "Submit it again.")


class JobStatus(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


_CANCELLING = "cancelling"
_UNFINISHED = (JobStatus.WAITING, JobStatus.RUNNING, _CANCELLING)


@dataclass(frozen=True)
class JobState:
    id: str
    kind: str
    status: JobStatus
    created_at: datetime
    stage: str | None = None
    progress: float | None = None
    error: str | None = None
    error_code: str | None = None

    @property
    def finished(self) -> bool:
        return self.status not in _UNFINISHED


class _Stopped(BaseException):
    """Raised inside a job's work. No handler of ordinary errors can swallow it."""


@dataclass
class _Live:
    task: progress.Task | None = None
    stopped: bool = False
    future: Future[None] | None = None


class Jobs:
    def __init__(self, state: sa.Engine) -> None:
        self._state = state
        self._turns = JobTurns()
        self._live: dict[str, _Live] = {}
        self._closed = threading.Event()
        self._heart = threading.Thread(target=self._beat, daemon=True)
        self._heart.start()

    def submit(
        self, viewer: Viewer, kind: str, work: Callable[[], object], finally_: Callable[[], None]
    ) -> JobState:
        """`work` returns dataclasses, lists or dicts. `finally_` is called if the job was accepted."""
        key, now = uuid.uuid4().hex, datetime.now(UTC)
        with exclusive(self._state, viewer.account) as connection:
            alive = jobs.c.status.in_(_UNFINISHED), jobs.c.heartbeat > time.time() - SILENCE_SECONDS
            if connection.scalar(_count(*_visible(viewer), *alive)) >= MAX_WAITING:
                raise LimitError(
                    f"{MAX_WAITING} of your jobs are waiting already.", "Cancel some, or wait for them."
                )
            if viewer.learner:
                refuse_if_erased(connection, viewer.learner)
            own = {"owner": viewer.account, "learner_id": viewer.learner, "heartbeat": time.time()}
            connection.execute(
                jobs.insert().values(id=key, kind=kind, status=JobStatus.WAITING, created_at=now, **own)
            )
        live = self._live[key] = _Live()
        live.future = self._turns.submit(viewer, kind, lambda: self._run(key, kind, live, work))

        def finish(future: Future[None]) -> None:
            del self._live[key]
            finally_()
            if future.cancelled():
                self._end_stopped(key)

        live.future.add_done_callback(finish)
        return JobState(PREFIX + key, kind, JobStatus.WAITING, now)

    def get(self, viewer: Viewer, job_id: str) -> JobState:
        for found in self._states(_listing(*_visible(viewer, job_id))):
            return found
        raise NotFoundError(f"You have no job {job_id!r}.", "Use the id that the mutation returned.")

    def result(self, viewer: Viewer, job_id: str) -> Any:
        with self._state.connect() as connection:
            return connection.scalar(sa.select(jobs.c.result).where(*_visible(viewer, job_id)))

    def newest(self, viewer: Viewer) -> list[JobState]:
        return self._states(_listing(*_visible(viewer)).order_by(jobs.c.created_at.desc(), jobs.c.id.desc()))

    def cancel(self, viewer: Viewer, job_id: str) -> JobState:
        """A running job stops when it next reports progress. One that ends first stays done."""
        for before, after in ((JobStatus.WAITING, JobStatus.CANCELLED), (JobStatus.RUNNING, _CANCELLING)):
            self._update(*_visible(viewer, job_id), jobs.c.status == before, status=after)
        return self.get(viewer, job_id)

    def remove_old(self) -> None:
        with self._state.begin() as connection:
            connection.execute(jobs.delete().where(jobs.c.created_at < datetime.now(UTC) - KEPT_FOR))

    def close(self) -> None:
        self._closed.set()
        for live in list(self._live.values()):
            _stop(live)
        self._turns.wait_until_idle(STOPPING_SECONDS)
        for key in list(self._live):
            logger.warning("stopping a job that is still busy", extra={"fields": {"id": key}})
            self._end_stopped(key)
        self._heart.join()

    def _run(self, key: str, kind: str, live: _Live, work: Callable[[], object]) -> None:
        def note(task: progress.Task) -> None:
            live.task = task
            if live.stopped and task.may_stop:
                raise _Stopped

        with metrics.JOBS_RUNNING.track_inprogress():
            started, outcome = time.perf_counter(), JobStatus.DONE
            try:
                waiting = jobs.c.id == key, jobs.c.status == JobStatus.WAITING
                if live.stopped or not self._update(*waiting, status=JobStatus.RUNNING):
                    raise _Stopped
                with progress.listening(note):
                    result = orjson.loads(
                        orjson.dumps(work(), default=str, option=orjson.OPT_SERIALIZE_NUMPY)
                    )
                cleared = dict.fromkeys(("stage", "error", "error_code"))
                self._update(jobs.c.id == key, status=outcome, result=result, progress=1.0, **cleared)
            except _Stopped:
                outcome = JobStatus.CANCELLED
                self._end_stopped(key)
            except Exception as error:
                outcome = JobStatus.FAILED
                self._fail(key, explained(error, f"job {kind}"))
            seconds = time.perf_counter() - started
        metrics.JOB_SECONDS.labels(kind, outcome).observe(seconds)
        logger.info("job", extra={"fields": {"id": key, "kind": kind, "status": outcome, "seconds": seconds}})

    def _end_stopped(self, key: str) -> None:
        self._update(jobs.c.id == key, jobs.c.status == _CANCELLING, status=JobStatus.CANCELLED, stage=None)
        self._fail(key, INTERRUPTED)

    def _fail(self, key: str, error: DanceKGError) -> None:
        unfinished = jobs.c.id == key, jobs.c.status.in_(_UNFINISHED)
        self._update(
            *unfinished, status=JobStatus.FAILED, stage=None, error=str(error), error_code=error.code
        )

    def _beat(self) -> None:
        while not self._closed.wait(HEARTBEAT_SECONDS):
            try:
                self._report()
            except Exception as error:
                explained(error, "the jobs' heartbeat")

    def _report(self) -> None:
        if not (mine := dict(self._live)):
            return
        with self._state.begin() as connection:
            for key, live in mine.items():
                task = live.task
                share = min(task.done / task.total, 1) if task and task.total else None
                wanted = jobs.update().where(jobs.c.id == key, jobs.c.status.in_(_UNFINISHED))
                news = {"heartbeat": time.time(), "stage": task and task.description, "progress": share}
                status = connection.scalar(wanted.values(news).returning(jobs.c.status))
                # No row is left of a job whose learner was erased.
                live.stopped |= status in (None, _CANCELLING)
        for live in mine.values():
            if live.stopped:
                _stop(live)

    def _states(self, wanted: sa.Select[Any]) -> list[JobState]:
        with self._state.connect() as connection:
            return [self._state_of(row) for row in connection.execute(wanted)]

    def _state_of(self, row: sa.Row[Any]) -> JobState:
        job = PREFIX + row.id, row.kind
        created_at = row.created_at.replace(tzinfo=UTC)
        silent = row.id not in self._live and row.heartbeat < time.time() - SILENCE_SECONDS
        if row.status in _UNFINISHED and silent:
            return JobState(
                *job, JobStatus.FAILED, created_at, None, None, str(INTERRUPTED), INTERRUPTED.code
            )
        if row.status == _CANCELLING:
            return JobState(*job, JobStatus.RUNNING, created_at, "Stopping")
        return JobState(
            *job, JobStatus(row.status), created_at, row.stage, row.progress, row.error, row.error_code
        )

    def _update(self, *conditions: sa.ColumnElement[bool], **values: object) -> int:
        with self._state.begin() as connection:
            return connection.execute(jobs.update().where(*conditions).values(**values)).rowcount


def _stop(live: _Live) -> None:
    live.stopped = True
    if live.future:
        live.future.cancel()


def _visible(viewer: Viewer, job_id: str | None = None) -> list[sa.ColumnElement[bool]]:
    return [
        jobs.c.owner == viewer.account,
        *([jobs.c.learner_id == viewer.learner] if viewer.learner else []),
        *([jobs.c.id == job_id.removeprefix(PREFIX)] if job_id is not None else []),
    ]


def _listing(*conditions: sa.ColumnElement[bool]) -> sa.Select[Any]:
    """Without the results, which can hold a whole dance."""
    return sa.select(*(column for column in jobs.c if column is not jobs.c.result)).where(*conditions)


def _count(*conditions: sa.ColumnElement[bool]) -> sa.Select[Any]:
    return sa.select(sa.func.count()).select_from(jobs).where(*conditions)
