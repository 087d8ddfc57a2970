from types import SimpleNamespace

import pytest

from ingest.dbpedia import endpoint


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that the client would have slept. No test can reach the public endpoint."""
    slept = []
    monkeypatch.setattr(endpoint, "time", SimpleNamespace(sleep=slept.append, time=endpoint.time.time))
    monkeypatch.setattr("ingest.dbpedia.feed.PUBLIC_ENDPOINT", "none")
    monkeypatch.delenv("DANCEKG_DBPEDIA_ENDPOINT", raising=False)
    return slept
