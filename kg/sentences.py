"""Links and lists of names, in a teacher's words."""

from kg.ontology import Relation

_SENTENCES = {
    Relation.HAS_STEP: "{} contains {}",
    Relation.BELONGS_TO_STYLE: "{} belongs to {}",
    Relation.REQUIRES_SKILL: "{} needs {}",
    Relation.TEACHES: "{} teaches {}",
    Relation.HAS_FAULT: "{} has the fault {}",
    Relation.FOLLOWED_BY: "{} leads to {}",
    Relation.DERIVED_FROM: "{} comes from {}",
    Relation.PREREQUISITE_OF: "{} prepares for {}",
    Relation.ENGAGES: "{} works the {}",
    Relation.CORRECTS: "{} corrects {}",
    Relation.RELATED_TO: "{} is related to {}",
}


def link_in_words(head: str, relation: str, tail: str) -> str:
    return _SENTENCES[Relation(relation)].format(head, tail)


def listed(names: list[str], most: int = 4) -> str:
    """Such as "A, B and C", or "A, B, C and 5 more"."""
    shown = names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
