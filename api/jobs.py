"""Long work runs in the background, one job at a time, and reports its progress."""

import logging
import uuid
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any

import orjson
import sqlalchemy as sa

from api.errors import UNEXPECTED
from api.tokens import Caller
from runtime import progress
from runtime.errors import DanceKGError, LimitError, NotFoundError, UnavailableError
from runtime.state.tables import jobs

logger = logging.getLogger("dancekg.api")

MAX_WAITING = 50
KEPT_FOR = timedelta(days=7)
INTERRUPTED = UnavailableError("The server stopped before the job was done.", "Submit it again.")


class JobStatus(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


@dataclass(frozen=True)
class JobState:
    id: str
    kind: str
    status: JobStatus
    stage: str | None = None
    progress: float | None = None
    result: Any = None
    error: str | None = None


class Jobs:
    def __init__(self, state: sa.Engine) -> None:
        self._state = state
        self._worker = ThreadPoolExecutor(1, "job")
        # The unfinished jobs, each with the task that it last reported.
        self._live: dict[str, progress.Task | None] = {}
        self._stopping = False

    def submit(
        self,
        caller: Caller,
        kind: str,
        work: Callable[[], object],
        finally_: Callable[[], None] = lambda: None,
    ) -> JobState:
        """`work` returns dataclasses, lists or dicts. `finally_` is called whether or not it ever runs."""
        if len(self._live) >= MAX_WAITING:
            finally_()
            raise LimitError(
                f"{MAX_WAITING} jobs are waiting already.", "Submit this one when some are done."
            )
        job, now = JobState(uuid.uuid4().hex, kind, JobStatus.WAITING), datetime.now(UTC)
        self._live[job.id] = None
        with self._state.begin() as connection:
            connection.execute(jobs.delete().where(jobs.c.created_at < now - KEPT_FOR))
            connection.execute(
                jobs.insert().values(id=job.id, owner=caller.id, kind=kind, status=job.status, created_at=now)
            )

        def finish(_: Future[None]) -> None:
            del self._live[job.id]
            finally_()

        self._worker.submit(self._run, job.id, work).add_done_callback(finish)
        return job

    def get(self, caller: Caller, job_id: str) -> JobState:
        live, task = job_id in self._live, self._live.get(job_id)
        with self._state.connect() as connection:
            row = connection.execute(sa.select(jobs).filter_by(id=job_id, owner=caller.id)).first()
        if row is None:
            raise NotFoundError(
                f"This token has no job {job_id!r}.", "Use the id that the mutation returned."
            )
        if row.status in (JobStatus.DONE, JobStatus.FAILED):
            share = 1.0 if row.status == JobStatus.DONE else None
            return JobState(row.id, row.kind, JobStatus(row.status), None, share, row.result, row.error)
        if not live:
            return JobState(row.id, row.kind, JobStatus.FAILED, error=str(INTERRUPTED))
        share = min(task.done / task.total, 1) if task and task.total else None
        return JobState(row.id, row.kind, JobStatus(row.status), task.description if task else None, share)

    def close(self) -> None:
        """The running job stops when it next reports progress."""
        self._stopping = True
        self._worker.shutdown(cancel_futures=True)

    def _run(self, job_id: str, work: Callable[[], object]) -> None:
        def note(task: progress.Task) -> None:
            self._live[job_id] = task
            if self._stopping and not task.finished:
                raise INTERRUPTED

        self._update(job_id, status=JobStatus.RUNNING)
        try:
            with progress.listening(note):
                result = orjson.loads(orjson.dumps(work(), default=str, option=orjson.OPT_SERIALIZE_NUMPY))
            self._update(job_id, status=JobStatus.DONE, result=result)
        except DanceKGError as error:
            self._update(job_id, status=JobStatus.FAILED, error=str(error))
        except Exception:
            logger.exception("Job %s failed", job_id)
            self._update(job_id, status=JobStatus.FAILED, error=UNEXPECTED)

    def _update(self, job_id: str, **values: object) -> None:
        with self._state.begin() as connection:
            connection.execute(jobs.update().filter_by(id=job_id).values(**values))
