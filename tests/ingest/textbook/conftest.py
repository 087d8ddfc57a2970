from dataclasses import dataclass
from functools import partial

import pytest

from ingest.textbook.extraction import Extraction
from ingest.textbook.knowledge import Knowledge
from ingest.textbook.reading import read_book
from kg.records import Entity, Link, Suggestion
from runtime.text_encoder import encode_texts
from runtime.workspace import Workspace


@pytest.fixture(scope="session")
def encode(tmp_path_factory):
    """The real encoder, with one cache for all tests."""
    return partial(encode_texts, workspace=Workspace.open(tmp_path_factory.mktemp("texts")))


@pytest.fixture
def shared_cache(encode, monkeypatch):
    monkeypatch.setattr("ingest.textbook.feed.encode_texts", lambda texts, workspace: encode(texts))


@dataclass
class Said:
    records: list

    def entities(self, entity_class):
        return {
            it.key: it for it in self.records if isinstance(it, Entity) and it.entity_class == entity_class
        }

    def links(self, head_class):
        found = (it for it in self.records if isinstance(it, Link) and it.head.entity_class == head_class)
        return {(it.head.name, it.relation, it.tail.name): it for it in found}

    @property
    def relations(self):
        return {key: link for key, link in self.links("Move").items() if key[1] != "BELONGS_TO_STYLE"}

    @property
    def suggested(self):
        return [it.fact for it in self.records if isinstance(it, Suggestion)]


@pytest.fixture
def extract(encode, tmp_path):
    def extract(book, knowledge=None, style=None):
        """`book` is a path, or Markdown."""
        if isinstance(book, str):
            (tmp_path / "book.md").write_text(book, encoding="utf-8")
            book = tmp_path / "book.md"
        extraction = Extraction(read_book(book), knowledge or Knowledge.of([], []), encode, style)
        return Said(list(extraction.records()))

    return extract
