"""What the graph says of each entity, by word and by meaning. All schools share the library's index."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np

from kg.merge.claims import View
from kg.ontology import BODY_PART, FAULT, RESOURCE
from kg.read.catalogue import Entry
from kg.read.snapshot import Snapshot
from kg.records import Entity
from kg.values import as_text
from runtime.workspace import Workspace
from teach.answers.ask.meanings import Meanings, Vector
from teach.answers.ask.words import stems_of
from teach.services import Services

SYMPTOMS = Path(__file__).with_name("symptoms.txt")
TEXTS = ("description", "cue", "notes")
# The encoder reads this much of a description. Words find the rest.
ENCODED_CHARACTERS = 400
# Those of BM25, and the length of a text that it neither favours nor holds back.
_K, _B, _USUAL_LENGTH = 1.2, 0.6, 30
# A symptom shares few words with its fault, so a fault is encoded as early as a fair match by words.
_FAULTS_HEAD_START = 0.3


class Layer:
    """The index of some entities. The encoder is loaded only when a question needs it."""

    def __init__(self, entries: Sequence[Entry], texts: Sequence[View], workspace: Workspace) -> None:
        self.entries = entries
        described: list[tuple[int, str]] = []
        postings: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
        for at, (entry, said) in enumerate(zip(entries, texts, strict=True)):
            description, cue, notes = (as_text(said.get(name)) or "" for name in TEXTS)
            told = _symptoms().get(entry.id, [])
            counts = Counter(stems_of(" ".join((entry.name, *entry.aliases, description, cue, notes, *told))))
            damping = _K * (1 - _B + _B * counts.total() / _USUAL_LENGTH)
            for word, count in counts.items():
                postings[word].append((at, min(count * (_K + 1) / (count + damping), 1)))
            # A fault from a school's notes has only a name, and that describes it.
            description = description or (entry.name if entry.entity_class is FAULT else "")
            if entry.entity_class is not RESOURCE and (opening := description[:ENCODED_CHARACTERS]):
                # A foreign name blurs the encoder's reading of a description, and an English one sharpens it.
                described += [(at, text) for text in (opening, f"{entry.name}: {opening}", *told)]
        self.postings = {word: np.array(found, np.float32).T for word, found in postings.items()}
        self._meanings = Meanings(described, workspace)
        self._head_starts = _FAULTS_HEAD_START * np.array(
            [it.entity_class is FAULT for it in entries], np.float32
        )

    def by_words(self, weights: dict[str, float]) -> Vector:
        scores = np.zeros(len(self.entries), np.float32)
        for word in weights.keys() & self.postings.keys():
            places, strengths = self.postings[word]
            scores[places.astype(int)] += weights[word] * strengths
        return scores

    def by_meaning(self, vector: Vector, by_words: Vector) -> Vector:
        return self._meanings.cosines(vector, by_words + self._head_starts)


@dataclass(frozen=True)
class Match:
    entry: Entry
    # The share of the question's words that its texts have, by their rarity, and the cosine of the two.
    words: float
    meaning: float


@dataclass(frozen=True)
class Index:
    graph: Snapshot
    library: Layer
    own: Layer

    @classmethod
    def of(cls, services: Services) -> "Index":
        graph, library = services.graph(), services.library.graph()
        return cls(
            graph,
            library.cached("texts", lambda: _library_layer(library, services.workspace)),
            graph.cached("own texts", lambda: _own_layer(graph, services.workspace)),
        )

    def knows(self, stem: str) -> bool:
        return stem in self.library.postings or stem in self.own.postings

    def rarity(self, stem: str) -> float:
        layers = (self.library, self.own)
        having = sum(it.postings[stem].shape[1] for it in layers if stem in it.postings)
        return math.log(2 + sum(len(it.entries) for it in layers) / (having + 1))

    def matches(
        self, stems: Sequence[str], vector: Vector | None, limit: int, *kinds: Callable[[Entry], bool]
    ) -> list[Match]:
        """The best `limit` of each kind, in the library and in the school."""
        rarities = {stem: self.rarity(stem) for stem in stems}
        weights = {stem: rarity / sum(rarities.values()) for stem, rarity in rarities.items()}
        catalogue = self.graph.catalogue
        found: list[Match] = []
        for layer in (self.library, self.own):
            words = layer.by_words(weights)
            meaning = np.zeros_like(words) if vector is None else layer.by_meaning(vector, words)
            scores = words / 2 + meaning
            likely = np.flatnonzero(scores > 0.1)
            ranked = likely[np.argsort(-scores[likely])].tolist()
            for is_wanted in kinds:
                shown = (
                    Match(entry, float(words[at]), float(meaning[at]))
                    for at in ranked
                    if is_wanted(layer.entries[at]) and (entry := catalogue.get(layer.entries[at].id))
                    if layer is self.own or not catalogue.is_own(entry.id)
                )
                found += islice(shown, limit)
        return found


@cache
def _symptoms() -> dict[str, list[str]]:
    lines = (line.partition(": ") for line in SYMPTOMS.read_text(encoding="utf-8").splitlines()[1:])
    return {Entity(FAULT, name).key: told.split(" | ") for name, _, told in lines}


def _is_indexed(entry: Entry) -> bool:
    return entry.entity_class is not BODY_PART and (
        entry.entity_class is not RESOURCE or entry.kind == "passage"
    )


def _library_layer(graph: Snapshot, workspace: Workspace) -> Layer:
    entries = sorted(filter(_is_indexed, graph.catalogue), key=lambda entry: entry.id)
    values = {name: graph.values(name) for name in TEXTS}
    return Layer(entries, [{name: values[name].get(it.id) for name in TEXTS} for it in entries], workspace)


def _own_layer(graph: Snapshot, workspace: Workspace) -> Layer:
    entries = [it for it in graph.catalogue if graph.catalogue.is_own(it.id) and _is_indexed(it)]
    return Layer(entries, graph.properties([it.id for it in entries]), workspace)
