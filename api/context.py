"""What a resolver has at hand for one request."""

import asyncio
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import strawberry
from strawberry.dataloader import DataLoader

from api.jobs import Jobs, JobState
from api.limits import MAX_RESULTS
from api.tokens import Caller, Role
from api.uploads import naming_uploads, save_uploads
from kg.catalogue import Catalogue
from kg.claims import View
from kg.neighbourhood import Edge, edges_around, properties_of_entities
from kg.ontology import Relation
from runtime.errors import LimitError
from teach.services import Services


@dataclass(frozen=True)
class EdgePage:
    relations: tuple[Relation, ...]
    directions: tuple[bool, ...]
    first: int
    offset: int


class Context:
    """Resolvers run on the event loop, so whatever blocks goes through `asyncio.to_thread` or a job."""

    def __init__(self, services: Services, jobs: Jobs, caller: Caller) -> None:
        self.services = services
        self.jobs = jobs
        self.caller = caller
        self._results = 0
        self._catalogue: asyncio.Future[Catalogue] | None = None

    async def catalogue(self) -> Catalogue:
        """One view of the names for the whole request."""
        if self._catalogue is None:
            self._catalogue = asyncio.ensure_future(asyncio.to_thread(self.services.catalogue))
        return await asyncio.shield(self._catalogue)

    def spend(self, results: int) -> None:
        """Nested lists multiply, so a request's results are counted as it runs."""
        self._results += results
        if self._results > MAX_RESULTS:
            raise LimitError(
                f"The answer would hold more than {MAX_RESULTS:,} results.", "Lower `first`, or nest less."
            )

    @cached_property
    def properties(self) -> DataLoader[str, View]:
        async def load(ids: list[str]) -> list[View]:
            found = await asyncio.to_thread(lambda: properties_of_entities(self.services.store, ids))
            return [found.get(entity_id, {}) for entity_id in ids]

        return DataLoader(load)

    @cached_property
    def edges(self) -> DataLoader[tuple[str, EdgePage], list[Edge]]:
        return DataLoader(lambda keys: asyncio.to_thread(self._read_edges, keys))

    async def start_job(
        self, kind: str, work: Callable[[list[Path]], object], files: Sequence[object] = ()
    ) -> JobState:
        """Run `work` in the background on copies of the uploaded `files`, which are deleted afterwards."""
        self.caller.require(Role.TEACHER)

        def submit() -> JobState:
            folder = tempfile.TemporaryDirectory(dir=self.services.workspace.folder("uploads"))
            paths = save_uploads(files, Path(folder.name))
            return self.jobs.submit(self.caller, kind, lambda: naming_uploads(work, paths), folder.cleanup)

        return await asyncio.to_thread(submit)

    def _read_edges(self, keys: list[tuple[str, EdgePage]]) -> list[list[Edge]]:
        ids: defaultdict[EdgePage, list[str]] = defaultdict(list)
        for entity_id, page in keys:
            ids[page].append(entity_id)
        found = {page: edges_around(self.services.store, ids[page], **vars(page)) for page in ids}
        return [found[page].get(entity_id, []) for entity_id, page in keys]


Info = strawberry.Info[Context, None]
