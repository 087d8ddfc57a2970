"""The classes and relations of the graph, and which classes each relation may join."""

from collections.abc import Collection
from enum import StrEnum


class EntityClass(StrEnum):
    STYLE = "Style"
    MOVE = "Move"
    SKILL = "Skill"
    BODY_PART = "BodyPart"
    FAULT = "Fault"
    RESOURCE = "Resource"
    CONTEXT = "Context"


class Relation(StrEnum):
    HAS_STEP = "HAS_STEP"
    BELONGS_TO_STYLE = "BELONGS_TO_STYLE"
    REQUIRES_SKILL = "REQUIRES_SKILL"
    TEACHES = "TEACHES"
    HAS_FAULT = "HAS_FAULT"
    FOLLOWED_BY = "FOLLOWED_BY"
    DERIVED_FROM = "DERIVED_FROM"
    PREREQUISITE_OF = "PREREQUISITE_OF"
    ENGAGES = "ENGAGES"
    CORRECTS = "CORRECTS"
    RELATED_TO = "RELATED_TO"


_CLASSES = tuple(EntityClass)
STYLE, MOVE, SKILL, BODY_PART, FAULT, RESOURCE, CONTEXT = _CLASSES

# The (head, tail) classes that each relation may join.
SIGNATURES: dict[Relation, set[tuple[EntityClass, EntityClass]]] = {
    Relation.HAS_STEP: {(MOVE, MOVE), (RESOURCE, RESOURCE)},
    Relation.BELONGS_TO_STYLE: {(head, STYLE) for head in (MOVE, STYLE, SKILL, FAULT, RESOURCE, CONTEXT)},
    Relation.REQUIRES_SKILL: {(MOVE, SKILL), (STYLE, SKILL)},
    Relation.TEACHES: {(RESOURCE, MOVE), (RESOURCE, SKILL), (RESOURCE, STYLE), (MOVE, SKILL)},
    Relation.HAS_FAULT: {(MOVE, FAULT), (SKILL, FAULT)},
    Relation.FOLLOWED_BY: {(MOVE, MOVE), (RESOURCE, RESOURCE)},
    Relation.DERIVED_FROM: {(STYLE, STYLE), (MOVE, MOVE), (MOVE, STYLE)},
    Relation.PREREQUISITE_OF: {(head, tail) for head in (MOVE, SKILL) for tail in (MOVE, SKILL)},
    Relation.ENGAGES: {(MOVE, BODY_PART), (SKILL, BODY_PART), (FAULT, BODY_PART), (BODY_PART, BODY_PART)},
    Relation.CORRECTS: {(MOVE, FAULT), (RESOURCE, FAULT)},
    Relation.RELATED_TO: {(head, tail) for head in EntityClass for tail in EntityClass},
}


def allows(head: EntityClass, relation: Relation, tail: EntityClass) -> bool:
    return (head, tail) in SIGNATURES[relation]


def class_among(labels: Collection[str]) -> EntityClass | None:
    return next((entity_class for entity_class in _CLASSES if entity_class in labels), None)
