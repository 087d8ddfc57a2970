"""The client of a trial's server, which may be killed at any moment."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import httpx


class RefusedError(Exception):
    """A write was not acknowledged."""


@dataclass(frozen=True)
class Client:
    http: httpx.Client
    secret: str
    # The process that serves now.
    server: Callable[[], object]

    def with_token(self, secret: str) -> "Client":
        return replace(self, secret=secret)

    def post(self, query: str, **variables: object) -> dict:
        return self._ask(json={"query": query, "variables": variables})

    def upload(self, field: str, name: str, content: bytes) -> str:
        """Returns the id of what `field` made of `$file`."""
        query = f"mutation($file: Upload!) {{ made: {field} {{ id }} }}"
        form = {
            "operations": json.dumps({"query": query, "variables": {"file": None}}),
            "map": '{"0": ["variables.file"]}',
        }
        return self._ask(data=form, files={"0": (name, content)})["made"]["id"]

    def run_job(self, field: str, name: str, content: bytes) -> None:
        job = self.upload(field, name, content)
        server, asking = self.server(), "query($id: ID!) { job(id: $id) { status error } }"
        while (state := self.post(asking, id=job)["job"])["status"] in ("WAITING", "RUNNING"):
            if server is not self.server():
                break
            time.sleep(0.1)
        if state["status"] != "DONE":
            raise RefusedError(state["error"])

    def fetch(self, path: str) -> None:
        answer = self.http.get(path, headers=self._headers)
        if not (answer.is_success and answer.content):
            raise RefusedError(f"{path} is missing")

    @property
    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.secret}"}

    def _ask(self, **request: object) -> dict:
        answer = self.http.post("/graphql", headers=self._headers, **request).json()
        if "errors" in answer:
            raise RefusedError(answer["errors"][0]["message"])
        return answer["data"]
