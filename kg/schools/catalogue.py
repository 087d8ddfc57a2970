"""A school's catalogue. It holds only the entries that differ from the library's, and shares the rest."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain

from kg.merge.claims import OWN_NAME, View, ends_of, is_link, link_key
from kg.ontology import MOVE, STYLE, EntityClass, Relation
from kg.read.catalogue import Catalogue, Entry, by_name
from kg.schools.layer import Layer
from kg.schools.overlay import entity_over, link_over
from kg.values import as_text, as_texts


class SchoolCatalogue(Catalogue):
    def __init__(self, library: Catalogue, layer: Layer) -> None:
        self.library = library
        self.layer = layer
        self._moved = _merged_in_library(layer, library)
        self.hidden = {
            self._landing(key) if names or is_link(key) else key: names for key, names in layer.hidden.items()
        }
        self.entities = self._landed(layer.entities, _either_name)
        self.links = self._landed(layer.links, link_over)
        entries = {entry.id: entry for entry in self._changed_entries()}
        super().__init__(entries.values(), layer.redirects)
        deleted = {key for key, names in self.hidden.items() if names is None and not is_link(key)}
        self._replaced = {key for key in (*entries, *deleted) if library.get(key)}
        # The library's links to these are gone, or are listed in another order.
        self.reordering = deleted | {
            key for key, entry in entries.items() if (was := library.get(key)) and was.name != entry.name
        }

    def __iter__(self) -> Iterator[Entry]:
        return chain(self._kept(self.library), self._entries.values())

    def __len__(self) -> int:
        return len(self.library) - len(self._replaced) + len(self._entries)

    def get(self, entity_id: str) -> Entry | None:
        return self._entries.get(entity_id) or (
            None if entity_id in self._replaced else self.library.get(entity_id)
        )

    def in_library(self, entity_id: str) -> bool:
        return self.library.get(entity_id) is not None and not self.hides(entity_id)

    def is_own(self, entity_id: str) -> bool:
        return entity_id in self.entities and self.get(entity_id) is not None

    def has_own_link(self, key: str) -> bool:
        return key in self.links

    @cached_property
    def links_by_end(self) -> dict[str, list[str]]:
        """The keys of the links that she holds or deleted, by each of their ends."""
        links: defaultdict[str, list[str]] = defaultdict(list)
        for key in {*self.links, *filter(self.hides, filter(is_link, self.hidden))}:
            for end in set(ends_of(key)):
                links[end].append(key)
        return dict(links)

    def hides(self, key: str) -> bool:
        return self.hidden.get(key, ()) is None

    def own_keys(self, key: str) -> list[str]:
        """The keys under which her layer holds what she sees under `key`. The first is believed first."""
        held = self.layer.links if is_link(key) else self.layer.entities
        keys = [each for each in held if self._landing(each) == key] if self._moved else [key] * (key in held)
        return sorted(keys, key=lambda each: (each != key, each))

    def knows(self, entity_id: str) -> bool:
        return super().knows(entity_id) or entity_id in self.entities or self.library.knows(entity_id)

    def current_id(self, entity_id: str) -> str:
        for candidate in (entity_id, own := super().current_id(entity_id)):
            if self.get(candidate):
                return candidate
        return self.library.current_id(own)

    def of_class(self, entity_class: EntityClass) -> list[Entry]:
        return self._both(self.library.of_class(entity_class), super().of_class(entity_class))

    def of_style(self, style_id: str) -> list[Entry]:
        return self._both(self.library.of_style(style_id), super().of_style(style_id))

    def named(self, name: str) -> list[Entry]:
        return self._both(self.library.named(name), super().named(name))

    def labelled(self, label: str) -> list[Entry]:
        return self._both(self.library.labelled(label), super().labelled(label))

    def alphabetical(self) -> list[Entry]:
        entries = self._kept(self.library.alphabetical())
        for place, entry in self._places:
            entries.insert(place, entry)
        return entries

    @cached_property
    def _places(self) -> list[tuple[int, Entry]]:
        """Where her entries go among the library's, which are not copied for longer than a request."""
        kept, own = self._kept(self.library.alphabetical()), super().alphabetical()
        return [
            (bisect(kept, by_name(entry), key=by_name) + before, entry) for before, entry in enumerate(own)
        ]

    def best_matches(self, text: str, limit: int, keep: Callable[[Entry], bool]) -> list[tuple[Entry, float]]:
        hits = self.library.best_matches(
            text, limit, lambda each: each.id not in self._replaced and keep(each)
        )
        hits += super().best_matches(text, limit, keep)
        return sorted(hits, key=lambda hit: (-hit[1], hit[0].id))[:limit]

    def _kept(self, entries: Iterable[Entry]) -> list[Entry]:
        replaced = self._replaced
        return [entry for entry in entries if entry.id not in replaced] if replaced else list(entries)

    def _both(self, library: list[Entry], own: list[Entry]) -> list[Entry]:
        return self._kept(library) + own

    def _landing(self, key: str) -> str:
        if not is_link(key):
            return self._moved.get(key, key)
        head, relation, tail = key.split("\t")
        return link_key(self._landing(head), relation, self._landing(tail))

    def _landed(self, held: dict[str, View], join: Callable[[View, View], View]) -> dict[str, View]:
        if not self._moved:
            return held
        landed: dict[str, View] = {}
        for key in sorted(held, key=lambda key: (self._landing(key) != key, key)):
            place = self._landing(key)
            # A link between two merged entities is no loop.
            if len(set(ends_of(place))) == len(set(ends_of(key))):
                landed[place] = join(held[key], landed[place]) if place in landed else held[key]
        return landed

    def _changed_entries(self) -> Iterator[Entry]:
        classes = {self._landing(key): entity_class for key, entity_class in self.layer.classes.items()}
        own_styles = _memberships(self.links)
        members = {
            member.id
            for key in (*self.entities, *self.hidden)
            if (style := self.library.get(key)) and style.entity_class is STYLE and self._restyles(key)
            for member in self.library.of_style(key)
        }
        for key in sorted({*self.entities, *members, *_memberships(self.hidden)}):
            beneath = self.library.get(key) if self.in_library(key) else None
            own = self.entities.get(key, {})
            if beneath is None and not _stands_alone(classes.get(key), own, key in own_styles):
                continue
            styles = {*own_styles.get(key, ()), *(self._shown_styles(beneath) if beneath else ())}
            seen = entity_over(_values(beneath) if beneath else None, own, self.hidden.get(key) or ())
            entry = Entry(
                key,
                beneath.entity_class if beneath else classes[key],
                as_text(seen.get("name")) or key,
                tuple(as_texts(seen.get("aliases"))),
                tuple(sorted(each for each in styles if self.in_library(each) or self._has_style(each))),
                as_text(seen.get("kind")),
                as_text(seen.get("level")),
            )
            if entry != beneath or key in members:
                yield entry

    def _restyles(self, style_id: str) -> bool:
        """A member is searched for by its style's name too."""
        return self.hides(style_id) or OWN_NAME in self.entities.get(style_id, ())

    def _has_style(self, style_id: str) -> bool:
        return _stands_alone(STYLE, self.entities.get(style_id, {}), False)

    def _shown_styles(self, entry: Entry) -> list[str]:
        return [
            style
            for style in entry.style_ids
            if not (self.hides(style) or self.hides(link_key(entry.id, Relation.BELONGS_TO_STYLE, style)))
        ]


def _merged_in_library(layer: Layer, library: Catalogue) -> dict[str, str]:
    """Where a curator's merges take her entities. Two that she tells apart stay apart."""
    moved = {key: into for key in layer.entities if (into := library.current_id(key)) != key}
    named: defaultdict[str, set[str]] = defaultdict(set)
    for key, own in layer.entities.items() if moved else ():
        if OWN_NAME in own and own["sources"]:
            named[moved.get(key, key)].add(key)
    return {key: into for key, into in moved.items() if key not in named[into] or len(named[into]) == 1}


def _either_name(lesser: View, believed: View) -> View:
    named = [view for view in (believed, lesser) if OWN_NAME in view]
    if "name" not in lesser or not named:
        return lesser | believed | {"sources": sorted({*lesser["sources"], *believed["sources"]})}
    return entity_over(lesser, believed) | {OWN_NAME: named[0][OWN_NAME]}


def _stands_alone(entity_class: EntityClass | None, own: View, has_style: bool) -> bool:
    """An edit of the library's entity goes with it, as does a move that her videos or counts only named."""
    is_placed = has_style or own.get(OWN_NAME) is True or "kind" in own
    return bool(own.get("sources")) and (entity_class is not MOVE or is_placed)


def _memberships(keys: Collection[str]) -> dict[str, list[str]]:
    styles: defaultdict[str, list[str]] = defaultdict(list)
    for key in keys:
        member, is_membership, style = key.partition(f"\t{Relation.BELONGS_TO_STYLE}\t")
        if is_membership:
            styles[member].append(style)
    return styles


def _values(entry: Entry) -> View:
    return {"name": entry.name, "aliases": list(entry.aliases), "kind": entry.kind, "level": entry.level}
