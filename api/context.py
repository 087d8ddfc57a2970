"""What a resolver has at hand for one request."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import strawberry

from api.access.limits import MAX_RESULTS
from api.access.tokens import Caller, Role
from api.batching import Batcher
from api.jobs.runner import Jobs, JobState
from api.jobs.uploads import UploadFolder, naming_uploads, save_uploads
from kg.merge.claims import View
from kg.read.catalogue import Catalogue
from kg.read.neighbourhood import Edge
from kg.read.snapshot import Facts, FactsOf, Snapshot
from runtime.errors import LimitError
from teach.services import Services


class Backend:
    """What all requests share."""

    def __init__(self, library: Services) -> None:
        self.jobs = Jobs(library.state)
        self.properties = Batcher(partial(_read_together, lambda: library.graph().properties))
        self.edges = Batcher(partial(_read_together, lambda: library.graph().edges))
        self._library = library

    def services_of(self, caller: Caller) -> Services:
        """A curator works on the library. Every other token sees its account's school over it."""
        return self._library if caller.role is Role.CURATOR else self._library.for_school(caller.account)


def _read_together(
    library: Callable[[], FactsOf[Facts]], wanted: list[tuple[FactsOf[Facts], str]]
) -> list[Facts]:
    """Only the library's part has to be read, so one query serves all schools."""
    library()([entity_id for _, entity_id in wanted])
    return [facts([entity_id])[0] for facts, entity_id in wanted]


class Context:
    """Resolvers run on the event loop, so whatever blocks goes through `asyncio.to_thread` or a job."""

    def __init__(self, backend: Backend, caller: Caller) -> None:
        self.backend = backend
        self.services = backend.services_of(caller)
        self.jobs = backend.jobs
        self.caller = caller
        self._results = 0

    async def graph(self) -> Snapshot:
        return self.services.graph_at_hand() or await asyncio.to_thread(self.services.graph)

    async def catalogue(self) -> Catalogue:
        return (await self.graph()).catalogue

    async def properties(self, entity_id: str) -> View:
        return await self._facts(self.backend.properties, (await self.graph()).properties, entity_id)

    async def edges(self, entity_id: str) -> list[Edge]:
        return await self._facts(self.backend.edges, (await self.graph()).edges, entity_id)

    @staticmethod
    async def _facts(
        batches: Batcher[tuple[FactsOf[Facts], str], Facts], facts: FactsOf[Facts], entity_id: str
    ) -> Facts:
        known = facts.at_hand(entity_id)
        return await batches.load((facts, entity_id)) if known is None else known

    def spend(self, results: int) -> None:
        """Nested lists multiply, so a request's results are counted as it runs."""
        self._results += results
        if self._results > MAX_RESULTS:
            raise LimitError(
                f"The request costs more than {MAX_RESULTS:,} results. A plan or a motion counts as many.",
                "Lower `first`, nest less, or split it into several requests.",
            )

    async def start_job(
        self,
        kind: str,
        work: Callable[[list[Path]], object],
        files: Sequence[object] = (),
        learner: str | None = None,
    ) -> JobState:
        """Run `work` in the background on copies of the uploaded `files`, which are deleted afterwards.

        A job about a `learner` is erased with them, and their own token may start it.
        """
        if learner is None or learner != self.caller.learner:
            self.caller.require(Role.TEACHER)
        viewer = replace(self.caller.viewer, learner=learner)

        def submit() -> JobState:
            folder = UploadFolder(self.services.workspace, viewer)
            try:
                paths = save_uploads(files, folder.path)
                return self.jobs.submit(viewer, kind, lambda: naming_uploads(work, paths), folder.remove)
            except BaseException:
                folder.remove()
                raise

        return await asyncio.to_thread(submit)


Info = strawberry.Info[Context, None]
