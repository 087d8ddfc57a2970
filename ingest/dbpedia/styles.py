"""Which style a category, a disambiguator or a description names."""

from collections.abc import Iterable

from ingest.dbpedia.articles import Article
from ingest.dbpedia.wording import Kind, category_subject, sentences, split_title, style_key
from kg.names import fold
from kg.records import Entity

LONGEST_NAME_IN_WORDS = 4
# These are styles in "a swing dance step", and plain words in "a swing of the leg".
_PLAIN_WORDS = {"swing", "line", "circle", "square", "round", "street", "modern", "house", "tap", "folk"}


class Styles:
    def __init__(self, styles: Iterable[Entity]) -> None:
        styles = list(styles)
        by_alias = {style_key(alias): style for style in styles for alias in style.aliases}
        self._by_name = {style_key(style.name): style for style in styles}
        self._by_any_name = by_alias | self._by_name
        for index in (self._by_name, self._by_any_name):
            index.pop("", None)

    def named(self, name: str) -> Entity | None:
        return self._by_any_name.get(style_key(name))

    def filed_under(self, article: Article) -> list[Entity]:
        """Ballet, for a member of "Ballet styles" or "Russian ballet dancers"."""
        found = []
        for title, kind in article.categories.items():
            words = category_subject(title).split()
            starts = range(len(words)) if kind in (Kind.PERSON, Kind.WORK) else [0]
            found += [style for start in starts if (style := self.named(" ".join(words[start:])))][:1]
        return list({style.key: style for style in found}.values())

    def of_move(self, move: Article) -> list[str]:
        """A figure filed under two styles is two moves. A description counts if it names just one style."""
        subjects = [
            category_subject(title)
            for title, kind in move.categories.items()
            if kind is Kind.MOVE or title.endswith(" terminology")
        ]
        filed = {self._name_of(subject) for subject in subjects if style_key(subject)}
        qualifier = split_title(move.title)[1]
        if style := self.named(qualifier):
            return [style.name]
        if fold(qualifier).startswith("ballet"):
            return ["Ballet"]
        told = filed or {style.name for style in self._described(move) or self.filed_under(move)}
        return sorted(told) if filed or len(told) == 1 else []

    def _name_of(self, subject: str) -> str:
        style = self.named(subject)
        return style.name if style else subject

    def _described(self, move: Article) -> list[Entity]:
        found = []
        for description in move.descriptions:
            words = fold(sentences(description)[0]).replace(fold(split_title(move.title)[0]), "", 1).split()
            while words:
                length = self._length_of_name(words)
                found += [self._by_name[style_key(" ".join(words[:length]))]] if length else []
                del words[: length or 1]
        return found

    def _length_of_name(self, words: list[str]) -> int:
        """Of the longest style name that starts `words`, so that a Viennese waltz is no waltz."""
        for length in range(min(len(words), LONGEST_NAME_IN_WORDS), 0, -1):
            phrase = " ".join(words[:length])
            key = style_key(phrase)
            if key in self._by_name and (key not in _PLAIN_WORDS or phrase.startswith(f"{key} danc")):
                return length
        return 0
