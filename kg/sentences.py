"""Links, in a teacher's words."""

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
