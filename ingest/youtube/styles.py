"""Which dance a video is about. A figure's name means nothing without it."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from ingest.mentions import STOP
from ingest.styles import StyleFinder
from ingest.youtube.description import OPENING_LINES
from ingest.youtube.figures import FigureFinder, Hit, Phrase
from ingest.youtube.spellings import plain
from ingest.youtube.video import Video
from kg.names import fold
from kg.ontology import MOVE, STYLE
from kg.read.catalogue import Catalogue, Entry
from kg.styles import EVERYDAY_WORDS

_EVERYDAY = {plain(word) for word in EVERYDAY_WORDS}
_AFTER_A_STYLE = set(
    plain("""
    dance dancing dancers tutorial lesson class classes workshop technique basics moves steps footwork routine
    choreography combo drills exercises battle for
    """).split()
)
# A "Finnish Tango" is not the graph's Tango, and shares few figures with it.
_OTHER_SCHOOL = {"american", "argentine", "viennese", "cuban", "country", "brazilian", "finnish", "smooth"}
# Two unrelated dances are both called just "tango".
_ARGENTINE = re.compile(
    r"\b(?:argentin|milong|nuevo|vals\b|tanguer|orquesta|buenos aires|(?:de|tango) salon|tanda|encuentro"
    r"|ochos?\b|giros?\b|[bv]oleo|sacada|gancho|colgada|volcada|enrosque|barrida|abrazo|bailan)"
)
_BALLROOM = re.compile(r"\b(?:ballroom|standard|international style|bronze|silver|wdsf|dancesport|istd)\b")


@dataclass(frozen=True)
class NamedStyle:
    hit: Hit
    # Several if the name is ambiguous, and none for a style that the graph lacks.
    ids: set[str]


class StyleReader:
    def __init__(self, catalogue: Catalogue, finder: FigureFinder) -> None:
        self._catalogue = catalogue
        self._finder = finder
        self._well_known = StyleFinder(())
        self._families = {parent for style in catalogue.of_class(STYLE) for parent in style.style_ids}
        self._argentine = {
            entry.id
            for name in ("Argentine Tango", "Tango Argentino")
            for entry in catalogue.named(name)
            if entry.entity_class is STYLE
        }

    def of_video(self, video: Video, phrases: Sequence[Phrase]) -> set[str] | None:
        """By its title, else the opening of its description, else its tags, else the user's word."""
        title, *description = phrases
        tags = self._finder.read(", ".join(video.tags))
        family = None
        for group in ([title], description[:OPENING_LINES], [tags]):
            named = {frozenset(style.ids) for phrase in group for style in self.named_in(phrase, video)}
            styles = set().union(*named)
            styles -= {parent for style in styles for parent in self._parents(style)}
            if not named and group[:1] == [title] and self._names_unknown_dance(title):
                return set()
            # Beyond the title, several styles are a list of what the school offers.
            if not named or (group[:1] != [title] and sum(ids <= styles for ids in named) > 1):
                continue
            if styles.isdisjoint(self._families):
                return styles & {video.assumed_style} or styles if len(named) == 1 else styles
            family = family or styles
        return {video.assumed_style} if video.assumed_style else family

    def named_in(self, phrase: Phrase, video: Video) -> list[NamedStyle]:
        hits = self._finder.hits(phrase, lambda entry: entry.entity_class is STYLE)
        moves = self._finder.hits(phrase, lambda entry: entry.entity_class is MOVE) if hits else []
        return [
            NamedStyle(hit, self._meaning(hit, phrase, video))
            for hit in hits
            if self._is_style(hit, phrase, moves)
        ]

    def within(self, entry: Entry, styles: Collection[str]) -> bool:
        return any(style in styles for own in entry.style_ids for style in (own, *self._parents(own)))

    def _parents(self, style: str) -> Iterable[str]:
        entry = self._catalogue.get(style)
        return set(entry.style_ids) - {style} if entry else ()

    def _names_unknown_dance(self, title: Phrase) -> bool:
        """Its videos must not be linked to another dance's figures."""
        moves = self._finder.hits(title, lambda entry: entry.entity_class is MOVE)
        within_moves = {position for move in moves for position in range(move.first, move.end)}
        words = [word.form for at, word in enumerate(title.words) if at not in within_moves]
        return any(not mention.everyday for mention in self._well_known.among(words))

    def _is_style(self, hit: Hit, phrase: Phrase, moves: Sequence[Hit]) -> bool:
        styles = {entry.id for entry in hit.entries}
        own = [move for move in moves if any(self.within(entry, styles) for entry in move.entries)]
        span = set(range(hit.first, hit.end))
        # The "Rumba Cross" is a quickstep figure.
        if any(span < set(range(move.first, move.end)) for move in moves if move not in own):
            return False
        if phrase.mended_name(hit) not in _EVERYDAY:
            return True
        after = phrase.form(hit.end)
        framed = after in _AFTER_A_STYLE
        heads_title = hit.first == 0 and after == STOP
        beside_figure = any(0 < abs(move.first - hit.first) + abs(move.end - hit.end) < 12 for move in own)
        return framed or heads_title or beside_figure

    def _is_of_another_school(self, hit: Hit, phrase: Phrase) -> bool:
        before = phrase.form(hit.first - 1)
        if before in ("style", "rhythm") and phrase.form(hit.first - 2) == "american":
            return True
        # "Rumba cubana" is another rumba, but "Rumba Cuban Rock" is a figure of this one.
        return before in _OTHER_SCHOOL or (
            phrase.form(hit.end) in _OTHER_SCHOOL
            and all(
                other.first != hit.end or other.end == hit.end + 1
                for other in self._finder.hits(phrase, lambda entry: entry.entity_class is not STYLE)
            )
        )

    def _meaning(self, hit: Hit, phrase: Phrase, video: Video) -> set[str]:
        styles = {entry.id for entry in hit.entries}
        if self._is_of_another_school(hit, phrase):
            return set()
        said = phrase.mended_name(hit)
        # An "International Tango Festival" is Argentine, and so is the waltz that is danced at one.
        if said not in ("tango", "international tango", "waltz") or styles <= self._argentine:
            return styles
        for text in map(fold, (video.title, video.description, " ".join((*video.tags, video.channel)))):
            if _ARGENTINE.search(text) and (said != "waltz" or "tango" in text):
                return set(self._argentine)
            if _BALLROOM.search(text):
                return styles
        # Only a figure can tell which tango it is. An id that no style has keeps the name ambiguous.
        return styles if said == "waltz" else styles | (self._argentine or {"argentine tango"})
