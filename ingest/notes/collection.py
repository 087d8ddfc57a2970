"""A collection of notes, understood: each note with its kind, dance, level and place in the order."""

import re
from collections import Counter, defaultdict
from itertools import groupby

from ingest.documents.labels import Meaning
from ingest.notes.corrections import Corrections, Layout, PageKind
from ingest.notes.layout import Contents, Reader
from ingest.notes.listings import Listing
from ingest.notes.note import Note
from ingest.notes.pages import Page, plain_name
from ingest.notes.references import References
from ingest.notes.sorting import describes_movement, level_of, said_by_tags, sort_notes, style_of, usual_style
from ingest.notes.template import Template
from ingest.notes.titles import Setting, Title, Titles
from ingest.rolls import Names
from ingest.styles import StyleFinder
from kg.levels import level_height
from kg.names import fold
from kg.ontology import MOVE, STYLE
from kg.read.catalogue import Catalogue

MOVES = (PageKind.FIGURE, PageKind.DRILL)
LEAST_TELLING_MOVES = 3
_OF_DANCE = (Meaning.TIMING, Meaning.LEADER, Meaning.FOLLOWER, Meaning.FOLLOWED_BY, Meaning.PRECEDED_BY)


class Collection:
    def __init__(
        self, name: str, pages: list[Page], graph: Catalogue, style: str | None, said: Corrections
    ) -> None:
        """`style` is for the figures whose own page, headings and folders name none."""
        self.pages = pages
        self._graph, self._said = graph, said
        self.titles = Titles(StyleFinder(graph.of_class(STYLE)))
        self._whole = self.titles.of_collection(plain_name(name))
        self._given = style and (self.titles.styles.called(style) or style)
        self.template = Template(self.pages, self.titles, said.fields)
        kinds = {fold(folder): kind for folder, kind in said.folders.items()}
        contents = Reader(self.pages, self.titles, self.template).contents(said.layout, kinds)
        self.layout, self.notes, self.holders = contents.layout, contents.notes, contents.holders
        # Figures that an index gives another level than their own notes do.
        self.disputed: list[Note] = []
        sort_notes(self.notes, self.titles, self.template)
        for note in self.notes:
            note.kind = kinds.get(fold("/".join(note.page.folders)), note.kind)
            note.style = self._style(note)
        self.references = References(self.notes)
        self._add_listed(contents)
        self._give_styles()
        if not self._is_on_dance():
            for note in self.notes:
                note.kind = PageKind.LEFT_OUT
        self.notes.sort(key=_place)

    def _is_on_dance(self) -> bool:
        """Recipes and minutes have a template too."""
        told = sum(
            bool(note.style or note.blocks(*_OF_DANCE))
            or describes_movement(" ".join(value.block.text for value in note.values[:60]))
            for note in self.notes
        )
        return told >= len(self.notes) / 5 or bool(self._said.folders or self._said.layout)

    def _style(self, note: Note) -> str | None:
        style = style_of(note, self.titles)
        if style and self._whole.american:
            style = self.titles.styles.in_american_school(style)
        return style

    def _add_listed(self, contents: Contents) -> None:
        """An index tells the level and order of what has notes. What has none is a figure too."""
        listings = self._without_people(contents.listings)
        sizes = Counter(page for page, _ in listings)
        # The longest index is the syllabus, and a short one a lesson or a topic.
        for position, (page, listing) in enumerate(sorted(listings, key=lambda it: -sizes[it[0]])):
            listed = Note(page, listing.title, listing.setting, list(listing.values), listed_at=position)
            listed.style, listed.level = self._style(listed), level_of(listed, Setting())
            links = listing.block.links
            if links:
                note = self.references.linked(links[0].target, listing.block.text, page, listed.style)
            else:
                note = self.references.named(listing.title.name, page, listed.style)
            if note and (note.section or note.style == listed.style):
                self._complete(note, listed)
            elif not links or links[0].target.startswith("http"):
                sort_notes([listed], self.titles, self.template)
                listed.kind = self._kind_of_listed(listed, listing, page)
                self.notes.append(listed)
                self.references.add(listed)

    def _without_people(self, listings: list[tuple[Page, Listing]]) -> list[tuple[Page, Listing]]:
        """A class's register is a list under a dance and a level too."""
        names = Names(self._graph)
        lists = ([*run] for _, run in groupby(listings, lambda it: (it[0], it[1].setting)))
        return [
            it for run in lists if not names.are_of_people([one.title.name for _, one in run]) for it in run
        ]

    def _complete(self, note: Note, listed: Note) -> None:
        if note.section is None:
            note.values += listed.values
        elif note.listed_at is None:
            note.listed_at = listed.listed_at
            note.aliases += [listed.title.name] if _overlap(listed.title, note.title) else []
            heights = {level_height(note.level), level_height(listed.level)}
            self.disputed += [note] if len(heights) > 1 and None not in heights else []
        note.level, note.style = note.level or listed.level, note.style or listed.style
        if note.kind is PageKind.UNSURE and listed.level:
            note.kind = PageKind.FIGURE

    def _kind_of_listed(self, note: Note, listing: Listing, page: Page) -> PageKind:
        said = said_by_tags(note, self.titles).kind or listing.setting.kind
        if said not in (None, PageKind.FIGURE) or note.kind in (PageKind.TECHNIQUE, PageKind.LEFT_OUT):
            in_chart = note.style and note.level and not said and not listing.values
            return (
                said if said and said is not PageKind.FIGURE else PageKind.FIGURE if in_chart else note.kind
            )
        in_table = any(value.label for value in listing.values)
        if listing.values and not in_table:
            moves = describes_movement(listing.values[0].block.text)
            return PageKind.FIGURE if moves or said else PageKind.UNSURE
        told = [note.style or self._whole.style or self._given, note.level, said, in_table]
        needed = 2 if self.layout is Layout.PAGES else 1
        return PageKind.FIGURE if sum(map(bool, told)) >= needed else PageKind.UNSURE

    def _give_styles(self) -> None:
        figures = [note for note in self.notes if note.kind is PageKind.FIGURE]
        tagged = {note: said_by_tags(note, self.titles).style for note in self.notes}
        whole = self._whole.style or usual_style([it.style or tagged[it] for it in figures])
        whole = whole or self._told_by_names([it for it in figures if not (it.style or tagged[it])])
        by_style = defaultdict(list)
        for note in figures:
            by_style[note.style or tagged[note] or whole].append(note)
        narrower = {style: self._narrower(style, notes) for style, notes in by_style.items() if style}
        meant = {fold(read): self.titles.styles.called(it) or it for read, it in self._said.styles.items()}
        for note in self.notes:
            style = note.style or self._given or tagged[note] or whole
            if style and style != self._given and fold(style) not in meant:
                style = narrower.get(style) or style
            note.style = meant.get(fold(style or ""), style)
            note.level = note.level or self._whole.level

    def _narrower(self, style: str, figures: list[Note]) -> str | None:
        """A folder called "Tango" holds Argentine tango if most pages say so, or the figures' names do."""
        word, said = fold(style), Counter[str]()
        for note in figures:
            text = fold(" ".join(value.block.text for value in note.values[:20])[:500])
            phrases = re.findall(rf"(?=\b(\w+ {re.escape(word)}|{re.escape(word)} \w+)\b)", text)
            said.update({*filter(None, map(self.titles.styles.called, phrases))})
        usual = [name for name, count in said.most_common() if count >= max(len(figures) / 2, 2)]
        told = filter(None, [*usual, self._told_by_names(figures)])
        return next((name for name in told if fold(name).endswith(f" {word}")), None)

    def _told_by_names(self, figures: list[Note]) -> str | None:
        """The one style of the graph that has a good part of the figures."""
        styles = Counter(
            style
            for note in figures
            for style in {
                name
                for entry in self._graph.named(note.title.name)
                if entry.entity_class is MOVE
                for name in self._graph.styles_of(entry)
            }
        )
        (best, count), (_, second), *_ = [*styles.most_common(2), ("", 0), ("", 0)]
        return best if count >= max(LEAST_TELLING_MOVES, 0.3 * len(figures), 2 * second) else None


def _overlap(one: Title, other: Title) -> bool:
    """An index may shorten a name. "Read more" is no name."""
    words, others = set(fold(one.name).split()), set(fold(other.name).split())
    return len(words & others) >= max(len(words | others) / 2, 2)


def _place(note: Note) -> tuple[float, ...]:
    """By a number of its own, then by the index, then by difficulty. The rest keep the order of the files."""

    def number(meaning: Meaning) -> float:
        found = (re.fullmatch(r"\d{1,4}(?:\.\d+)?", block.text) for block in note.blocks(meaning))
        return next((float(it[0]) for it in found if it), float("inf"))

    in_index = float("inf") if note.listed_at is None else note.listed_at
    return number(Meaning.ORDER), in_index, number(Meaning.LEVEL) if note.is_page else 0
