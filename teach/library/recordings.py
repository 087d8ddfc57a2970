"""The recordings that show a move, and how they are counted."""

from dataclasses import dataclass, field

from kg.merge.claims import View, link_key
from kg.ontology import RESOURCE, STYLE, Relation
from kg.read.catalogue import Catalogue, Entry
from kg.values import as_number, as_text
from motion.clip import Motion, cut
from motion.counts import count_edges
from motion.music.song import phrase_counts
from teach.routines.figures.repertoire import repertoire_of
from teach.services import Services

_LONGEST_COUNTED_PHRASE = 16


@dataclass(frozen=True)
class Recording:
    entry: Entry
    arrays: str
    # For a phrase, the counts of the recording that it is, from 0.
    counts: range | None = None
    # Among a move's recordings, the highest is the reference.
    precedence: tuple[bool | str, ...] = field(default=(), compare=False)

    def motion(self, services: Services) -> Motion:
        from ingest.recordings.arrays import load_recording

        whole = load_recording(services.workspace, self.arrays)
        if self.counts is None or whole.beats is None:
            return whole
        edges = count_edges(whole)[self.counts.start : self.counts.stop + 1]
        return cut(whole, edges[0], edges[-1]) if len(edges) > 1 else whole


def recordings_of(services: Services, entry: Entry) -> list[Recording]:
    """The reference comes first. A recording or a phrase has only itself."""
    graph = services.graph()
    if entry.kind == "phrase":
        [own] = graph.properties([entry.id])
        whole = graph.catalogue.get(as_text(own.get("recording")) or "")
        first = int(as_number(own.get("first_count"), 1)) - 1
        counts = range(first, first + int(as_number(own.get("counts"), 0)))
        found = recordings_of(services, whole) if whole and whole.kind == "recording" else []
        return [Recording(entry, recording.arrays, counts) for recording in found]
    candidates = (
        [entry]
        if entry.entity_class is RESOURCE
        else [
            other
            for edge in graph.edges([entry.id])[0]
            if edge.relation in (Relation.TEACHES, Relation.BELONGS_TO_STYLE)
            and not edge.outgoing
            and (other := graph.catalogue.get(edge.other_id))
        ]
    )
    entries = sorted({other for other in candidates if other.kind == "recording"}, key=lambda other: other.id)
    found = [
        Recording(other, arrays, precedence=_precedence(other, own, entry, graph.catalogue))
        for other, own in zip(entries, graph.properties([other.id for other in entries]), strict=True)
        if (arrays := as_text(own.get("arrays")))
    ]
    return sorted(found, key=lambda recording: recording.precedence, reverse=True)


def _precedence(
    recording: Entry, properties: View, shown: Entry, catalogue: Catalogue
) -> tuple[bool | str, ...]:
    """The school's before the library's. Then the one that was last chosen, or else the newest."""
    chosen, added, added_at = (str(properties.get(name, "")) for name in ("chosen_at", "added", "added_at"))
    is_teachers = not recording.id.startswith("resource:aistpp/")
    # The library's recording of this move stays the library's if she imported its file for another.
    relation = Relation.BELONGS_TO_STYLE if shown.entity_class is STYLE else Relation.TEACHES
    is_placed = bool(chosen) or catalogue.has_own_link(link_key(recording.id, relation, shown.id))
    return catalogue.is_own(recording.id) and is_placed, chosen, is_teachers, added, added_at


def phrase_length(services: Services, entry: Entry) -> int:
    """The count after which its style starts again from 1."""
    graph = services.graph()
    styles = [entry] if entry.entity_class is STYLE else map(graph.catalogue.get, entry.style_ids)
    if (style := next(filter(None, styles), None)) is None:
        return phrase_counts(4)
    stated = int(as_number(graph.properties([style.id])[0].get("phrase_length"), 0))
    if 0 < stated <= _LONGEST_COUNTED_PHRASE:
        return stated
    return phrase_counts(repertoire_of(services, style).rhythm.metre or 4)
