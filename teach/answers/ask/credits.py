"""Which sources gave a value. An entity or a link lists all that speak of it, whatever each one said."""

from collections.abc import Sequence

from kg.merge.claims import CURATOR, authority
from kg.schools.catalogue import SchoolCatalogue
from kg.values import as_texts
from teach.services import Services


def sources_of(services: Services, key: str, name: str, value: object) -> list[str]:
    """The most believed first. A value that no source gave was typed by hand."""
    catalogue = services.catalogue()
    own = catalogue.own_keys(key) if isinstance(catalogue, SchoolCatalogue) else []
    giving = {
        source
        for layer, keys in ((services, own), (services.library, [key]))
        if keys
        for claims in layer.cached(("ledger", layer.school), layer.ledger).said_of(keys).values()
        for source, claim in claims
        if as_texts(claim.get(name)) == as_texts(value)
    }
    return sorted(giving, key=lambda source: (authority(source), source)) or [CURATOR]


def for_both(first: Sequence[str], second: Sequence[str]) -> list[str]:
    """For a sentence of two statements: those who made both, or else one who made each."""
    return [source for source in first if source in second] or [first[0], second[0]]
