"""What the graph says on one aspect of one entity, in sentences that each have their source."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kg.levels import is_within, level_height
from kg.merge.claims import CURATOR, authority, link_key
from kg.names import fold
from kg.ontology import BODY_PART, FAULT, MOVE, RESOURCE, SKILL, STYLE, EntityClass, Relation
from kg.read.catalogue import Entry
from kg.read.neighbourhood import Edge
from kg.read.snapshot import Snapshot
from kg.values import as_text, as_texts
from motion.steps.tables import chart_from_text
from runtime.errors import DanceKGError
from teach.answers.ask.credits import for_both, sources_of
from teach.answers.ask.question import Aspect, Question
from teach.answers.ask.words import stems_of
from teach.library.rhythms import rhythm_of
from teach.services import Services

MOST_LISTED = 12
QUOTED_CHARACTERS = 450


@dataclass(frozen=True)
class Fact:
    text: str
    # The most believed first.
    sources: list[str]
    # The entities that it names as its answer.
    entries: Sequence[Entry] = ()


class Facts:
    def __init__(self, services: Services, graph: Snapshot, subject: Entry, question: Question) -> None:
        self._services, self._graph, self._subject, self._question = services, graph, subject, question
        self._name = graph.catalogue.label(subject)
        [self._said], [self._edges] = graph.properties([subject.id]), graph.edges([subject.id])

    def on(self, aspect: Aspect) -> list[Fact]:
        return list(self._on(aspect))

    def _on(self, aspect: Aspect) -> Iterator[Fact]:
        name, kind = self._name, self._subject.entity_class
        match aspect:
            case Aspect.AFTER | Aspect.BEFORE:
                yield from self._transitions(aspect is Aspect.AFTER)
            case Aspect.PREREQUISITES:
                yield from self._listed(f"Before {name}, learn", Relation.PREREQUISITE_OF, False)
                yield from self._listed(f"{name} is made of", Relation.HAS_STEP, True)
                yield from self._on(Aspect.SKILLS)
            case Aspect.PREPARES_FOR:
                yield from self._listed(f"{name} prepares for", Relation.PREREQUISITE_OF, True)
                yield from self._listed(f"{name} is part of", Relation.HAS_STEP, False)
            case Aspect.SKILLS:
                yield from self._listed(f"{name} needs", Relation.REQUIRES_SKILL, True)
                yield from self._listed(f"{name} is needed for", Relation.REQUIRES_SKILL, False)
            case Aspect.FAULTS:
                yield from self._faults()
            case Aspect.DRILLS | Aspect.SYMPTOM:
                yield from (self._stated("cue", "Say: {}") or self._cues_in_moves()) if kind is FAULT else ()
                yield from self._drills()
            case Aspect.MUSIC:
                yield from self._music()
            case Aspect.TIMING:
                yield from self._stated("timing", f"{name} is counted {{}}.") or self._chart(counts_only=True)
                yield from self._music() if kind is STYLE else ()
            case Aspect.STEPS:
                yield from self._chart() + self._roles()
                yield from self._listed(f"{name} is made of", Relation.HAS_STEP, True)
            case Aspect.VIDEO:
                yield from self._videos()
            case Aspect.BODY:
                yield from self._listed(f"{name} works", Relation.ENGAGES, True, BODY_PART)
            case Aspect.ORIGIN:
                yield from self._listed(f"{name} comes from", Relation.DERIVED_FROM, True)
            case Aspect.LEVEL if kind is not STYLE:
                yield from self._stated("level", f"The level of {name} is {{}}.")
                yield from self._stated("impact", "Its impact is {}.")
                yield from self._care()
            case Aspect.LIST | Aspect.LEVEL | Aspect.TEACHING if kind is STYLE:
                yield from self._figures()
            case Aspect.TEACHING:
                yield from self._care()
                yield from self._stated("cue", "Say: {}") + self._stated("timing", "It is counted {}.")
                yield from self._on(Aspect.PREREQUISITES) if kind is MOVE else ()
                yield from self._faults() if kind is MOVE else self._drills()

    def description(self, needed: bool = True) -> list[Fact]:
        sources = sorted(as_texts(self._said.get("sources")), key=authority) or [CURATOR]
        bare = [Fact(f"{self._name} is in the graph, without a description.", sources)]
        return self._stated("description", f"{self._name}: {{}}") or bare * needed

    def passages(self) -> list[tuple[Entry, bool]]:
        """Each that names it, and whether it teaches it."""
        return [
            (entry, relation is Relation.TEACHES)
            for relation in (Relation.TEACHES, Relation.RELATED_TO)
            for entry, _ in self._linked(relation, False, RESOURCE)
            if entry.kind == "passage"
        ]

    def _stated(self, name: str, sentence: str) -> list[Fact]:
        value = as_text(self._said.get(name))
        return [Fact(sentence.replace("{}", value), self._giving(name))] if value else []

    def _of(self, other: Entry) -> "Facts":
        return Facts(self._services, self._graph, other, self._question)

    def _giving(self, name: str) -> list[str]:
        return sources_of(self._services, self._subject.id, name, self._said.get(name))

    def _giving_link(self, edge: Edge, name: str) -> list[str]:
        head, tail = (self._subject.id, edge.other_id)[:: 1 if edge.outgoing else -1]
        value = edge.allowed if name == "allowed" else edge.properties.get(name)
        return sources_of(self._services, link_key(head, edge.relation, tail), name, value)

    def _with_value(self, edge: Edge, entry: Entry, name: str, value: object) -> list[str]:
        """For a sentence that tells of a link, and of a value of its other end if that has one."""
        return (
            for_both(edge.sources, sources_of(self._services, entry.id, name, value))
            if value
            else edge.sources
        )

    def _care(self) -> Iterator[Fact]:
        if self._said.get("supervision") is True:
            yield Fact("It needs a teacher's supervision.", self._giving("supervision"))

    def _linked(self, relation: Relation, outgoing: bool, *classes: EntityClass) -> list[tuple[Entry, Edge]]:
        """By the most believed source, and then from the lowest level."""
        found = [
            (entry, edge)
            for edge in self._edges
            if edge.relation is relation and edge.outgoing == outgoing
            if (entry := self._graph.catalogue.get(edge.other_id))
            and entry.entity_class in (classes or EntityClass)
        ]
        return sorted(found, key=lambda it: (authority(it[1].sources[0]), level_height(it[0].level) or 9))

    def _listed(self, lead: str, relation: Relation, outgoing: bool, *classes: EntityClass) -> list[Fact]:
        return self._by_source(lead, self._linked(relation, outgoing, *classes))

    def _transitions(self, outgoing: bool) -> Iterator[Fact]:
        level = self._question.level
        linked = [it for it in self._linked(Relation.FOLLOWED_BY, outgoing, MOVE) if not it[1].forbidden]
        linked = [it for it in linked if not level or is_within(it[0].level, level)]
        others = {
            entry.id for it in self._question.named for entry in it.entries if self._subject not in it.entries
        }
        linked.sort(key=lambda it: it[0].id not in others)
        where = f"{'After' if outgoing else 'Before'} {self._name}"
        yield from self._by_source(f"{where} may come", [it for it in linked if it[1].allowed])
        seen = [it for it in linked if not it[1].allowed]
        yield from self._by_source(f"{where}, though no syllabus allows it, there has been", seen)

    def _faults(self) -> Iterator[Fact]:
        linked = self._linked(Relation.HAS_FAULT, True)[:5]
        for (fault, edge), said in zip(
            linked, self._graph.properties([it.id for it, _ in linked]), strict=True
        ):
            if cue := edge.properties.get("cue"):
                sources = self._giving_link(edge, "cue")
            else:
                sources = self._with_value(edge, fault, "cue", cue := said.get("cue"))
            yield Fact(f"Watch for: {fault.name}.{f' Say: {cue}' if cue else ''}", sources, [fault])

    def _cues_in_moves(self) -> list[Fact]:
        return [
            Fact(f"In {move.name}, say: {cue}", self._giving_link(edge, "cue"), [move])
            for move, edge in self._linked(Relation.HAS_FAULT, False, MOVE)
            if (cue := as_text(edge.properties.get("cue")))
        ][:3]

    def _drills(self) -> Iterator[Fact]:
        """A move's drills are those of its faults."""
        if self._subject.entity_class is MOVE:
            for fault, _ in self._linked(Relation.HAS_FAULT, True)[:3]:
                about = self._of(fault)
                drills = about._linked(Relation.CORRECTS, False, MOVE)
                yield from about._by_source(f"For {fault.name.lower()}, drill", drills[:2])
            return
        relation = Relation.TEACHES if self._subject.entity_class is SKILL else Relation.CORRECTS
        linked = self._linked(relation, False, MOVE)[:3]
        for (drill, edge), said in zip(
            linked, self._graph.properties([it.id for it, _ in linked]), strict=True
        ):
            yield Fact(
                f"Drill: {drill.name}. {as_text(said.get('description')) or ''}".strip(),
                self._with_value(edge, drill, "description", said.get("description")),
                [drill],
            )

    def _music(self) -> Iterator[Fact]:
        if self._subject.entity_class is not STYLE:
            for style, _ in self._linked(Relation.BELONGS_TO_STYLE, True)[:1]:
                yield from self._of(style)._music()
            return
        yield from self._stated("metre", f"The music for {self._name} is in {{}} time.")
        danced = f"{self._name} is danced at {{}} beats a minute."
        usual = rhythm_of([self._subject.name, *self._subject.aliases]).bpm
        built_in = [Fact(danced.replace("{}", f"about {usual:.0f}"), ["DanceKG"])] if usual else []
        yield from self._stated("tempo", danced) or built_in
        yield from self._stated("phrase_length", "A phrase has {} counts.")
        related = self._linked(Relation.RELATED_TO, True) + self._linked(Relation.RELATED_TO, False)
        yield from self._by_source("Its music", [it for it in related if it[0].kind == "music"])

    def _chart(self, counts_only: bool = False) -> list[Fact]:
        try:
            chart = chart_from_text("\n".join(as_texts(self._said.get("chart"))))
        except DanceKGError:
            return []
        if counts_only:
            counts = " ".join(row.count for row in chart.parts[0].rows).strip()
            return [Fact(f"{self._name} is counted {counts}.", self._giving("chart"))] if counts else []
        return [
            Fact(
                f"{chart.label(part.role)}: "
                + "; ".join(f"{it.count} {it.step}".strip() for it in part.rows),
                self._giving("chart"),
            )
            for part in chart.parts
        ]

    def _roles(self) -> list[Fact]:
        return self._stated("leader_notes", "Leader:\n{}") + self._stated("follower_notes", "Follower:\n{}")

    def _videos(self) -> Iterator[Fact]:
        linked = [it for it in self._linked(Relation.TEACHES, False, RESOURCE) if it[0].kind == "video"][:5]
        for (video, edge), said in zip(
            linked, self._graph.properties([it.id for it, _ in linked]), strict=True
        ):
            sources = self._with_value(edge, video, "url", said.get("url"))
            yield Fact(f"{video.name}: {said.get('url', 'uploaded')}", sources, [video])

    def _figures(self) -> list[Fact]:
        level = self._question.level
        linked = [it for it in self._linked(Relation.BELONGS_TO_STYLE, False, MOVE) if it[0].kind != "drill"]
        height = level_height(level)
        at_level = [it for it in linked if height and int(level_height(it[0].level) or 0) == int(height)]
        # A school's "Level 2" is not every figure that is as hard.
        if level and level[-1].isdigit():
            at_level = [it for it in at_level if fold(it[0].level or "") == level] or at_level
        if level and not at_level:
            return []
        where = "" if not level else f", at {level}" if level[-1].isdigit() else f", at {level} level"
        return self._by_source(f"{self._name} has{where}", at_level or linked, with_level=bool(level))

    def _by_source(self, lead: str, linked: list[tuple[Entry, Edge]], with_level: bool = False) -> list[Fact]:
        groups: dict[tuple[str, ...], list[Entry]] = {}
        conditions = {entry: as_text(edge.properties.get("note")) for entry, edge in linked}
        for entry, edge in linked:
            sources = self._giving_link(edge, "allowed") if edge.allowed else edge.sources
            if conditions[entry]:
                sources = for_both(sources, self._giving_link(edge, "note"))
            if with_level:
                sources = for_both(sources, sources_of(self._services, entry.id, "level", entry.level))
            groups.setdefault(tuple(sources if conditions[entry] or with_level else sources[:1]), []).append(
                entry
            )
        facts = []
        for credited, entries in groups.items():
            more = f", and {len(entries) - MOST_LISTED} more" if len(entries) > MOST_LISTED else ""
            names = "; ".join(_with_condition(it.name, conditions[it]) for it in entries[:MOST_LISTED])
            facts.append(Fact(f"{lead}: {names}{more}.", [*credited], entries[:MOST_LISTED]))
        return facts


def quotation(
    services: Services, graph: Snapshot, entry: Entry, text_name: str, stems: Sequence[str]
) -> Fact | None:
    """From the sentence of a passage, or the line of a page of notes, that has most of these words."""
    [said] = graph.properties([entry.id])
    pieces = [it for it in re.split(r"(?<=[.!?]) (?=[A-Z“\"])|\n+", as_text(said.get(text_name)) or "") if it]
    shared = [len(set(stems) & set(stems_of(piece))) for piece in pieces]
    if not any(shared):
        return None
    quoted = " ".join(piece.lstrip("#|- ") for piece in pieces[shared.index(max(shared)) :])
    if len(quoted) > QUOTED_CHARACTERS:
        quoted = quoted[:QUOTED_CHARACTERS].rpartition(" ")[0] + "…"
    where = entry.name if entry.entity_class is RESOURCE else f"The notes on {entry.name}"
    return Fact(f"{where}: “{quoted}”", sources_of(services, entry.id, text_name, said[text_name]), [entry])


def _with_condition(name: str, note: str | None) -> str:
    """A link's note is as it was written, and may hold the name: "1-3 Natural Turn (at a corner)"."""
    if not note:
        return name
    return note if name in note else f"{name} ({note})"
