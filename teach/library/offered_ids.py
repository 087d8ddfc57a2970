"""The ids under which a school's renamed entities enter the library.

An id comes from a name and survives a rename. In the library it would join every school's entity of the old
name, so a renamed entity enters under the id of its present name, and its own school follows it there.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from kg.curation.duplicates import move_entity
from kg.names import match_key, slug
from kg.ontology import CONTEXT, RESOURCE
from kg.read.catalogue import Catalogue
from kg.records import Entity, Link
from kg.schools.edits import hide
from teach.services import Services

Records = Sequence[Entity | Link]


def renamed_in_school(records: Records, school: Catalogue) -> list[str]:
    """The ids of those that the library does not show her, and whose name or style's name has changed."""
    own = {key: entity for key, entity in _entities(records).items() if not school.in_library(key)}
    renamed = {key for key, it in own.items() if not re.fullmatch(rf"{slug(it.name)}(-\d+)?", _split(key)[2])}
    return sorted(key for key in own if key in renamed or f"style:{_split(key)[1]}" in renamed)


def ids_for_library(records: Records, renamed: Collection[str], school: Services) -> dict[str, str]:
    entities, hers, library = _entities(records), school.catalogue(), school.library.catalogue()
    ids: dict[str, str] = {}

    def is_free(candidate: str, entity: Entity) -> bool:
        if hers.current_id(entity.key) == candidate:
            # An earlier offer brought it there.
            return True
        if hers.is_own(candidate) or hers.current_id(candidate) != candidate or candidate in ids.values():
            return False
        there = library.get(candidate)
        return match_key(there.name) == match_key(entity.name) if there else not library.knows(candidate)

    # Styles come first, because a move's id holds its style's.
    for key in sorted(renamed, key=lambda key: "/" in key):
        (kind, style, _), entity = _split(key), entities[key]
        scope = ids.get(f"style:{style}", f"style:{style}").removeprefix("style:") + "/" if style else ""
        wanted = f"{kind}:{scope}{slug(entity.name)}"
        candidates = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
        ids[key] = next(each for each in candidates if is_free(each, entity))
    return ids


def with_ids(records: Records, ids: Mapping[str, str]) -> list[Entity | Link]:
    def moved(entity: Entity) -> Entity:
        return replace(entity, id=ids.get(entity.key, entity.id))

    return [
        replace(each, head=moved(each.head), tail=moved(each.tail)) if isinstance(each, Link) else moved(each)
        for each in records
    ]


def join_to_library(ids: Mapping[str, str], school: Services) -> None:
    for old, new in ids.items():
        with school.changing_graph() as ledger:
            if old != new and school.catalogue().is_own(old):
                move_entity(school.catalogue().find(old), new, school.store, ledger)
                # Her students' records hold the old id, which the library may yet give to another entity.
                school.store.transact(partial(hide, key=old))


def _entities(records: Records) -> dict[str, Entity]:
    """Those whose ids come from their names."""
    ends = (
        end for each in records for end in ((each.head, each.tail) if isinstance(each, Link) else (each,))
    )
    return {entity.key: entity for entity in ends if entity.entity_class not in (RESOURCE, CONTEXT)}


def _split(key: str) -> tuple[str, str, str]:
    """The class, style and name in an id."""
    kind, _, rest = key.partition(":")
    style, _, name = rest.rpartition("/")
    return kind, style, name
