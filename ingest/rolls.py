"""Whether a list of names is of figures or of people. It may be plainly neither."""

from collections import Counter
from collections.abc import Collection
from functools import cache, cached_property
from pathlib import Path

from kg.names import fold
from kg.ontology import CONTEXT, MOVE, RESOURCE
from kg.read.catalogue import Catalogue

_FIGURE_WORDS = """back ball basic body box break change chasse circle closed cross dip double drop figure
    forward hand hip hold hop in inside jump kick lead left lift lock move natural open out outside pass pivot
    reverse right rock roll shuffle side slide spin step swing tap travelling turn twist walk walks wave"""
_LEAST_SHARE_OF_FIGURES = 0.25
# Many a figure is named after somebody, and many a first name is not in the list.
_LEAST_SHARE_OF_PEOPLE = 0.4


class Names:
    def __init__(self, graph: Catalogue) -> None:
        self._graph = graph

    def are_of_figures(self, names: Collection[str]) -> bool:
        """One figure is enough where nobody's name is. A register may have a Cross or a Ball."""
        least = _LEAST_SHARE_OF_FIGURES * len(names) if any(map(self._is_a_person, names)) else 1
        return sum(map(self._is_a_figure, names)) >= min(least, len(names))

    def are_of_people(self, names: Collection[str]) -> bool:
        return sum(map(self._is_a_person, names)) >= max(_LEAST_SHARE_OF_PEOPLE * len(names), 2)

    def _is_a_person(self, name: str) -> bool:
        return not _given_names().isdisjoint(fold(name).split()) and not self._is_a_figure(name)

    def _is_a_figure(self, name: str) -> bool:
        """It is in the graph, or has a word that figures have and no first name."""
        is_known = any(entry.entity_class not in (CONTEXT, RESOURCE) for entry in self._graph.named(name))
        words = fold(name).split()
        return is_known or (not self._words.isdisjoint(words) and _given_names().isdisjoint(words))

    @cached_property
    def _words(self) -> set[str]:
        counts = Counter(word for move in self._graph.of_class(MOVE) for word in set(fold(move.name).split()))
        usual = {word for word, count in counts.items() if count > 2 and len(word) > 2}
        return {*_FIGURE_WORDS.split(), *usual} - _given_names()


@cache
def _given_names() -> frozenset[str]:
    """From the text encoder's vocabulary, checked and extended by a model."""
    return frozenset(Path(__file__).with_name("given_names.txt").read_text(encoding="utf-8").split())
