"""Writing by hand. In the library it changes the graph. In a school it covers or hides the library's."""

from collections.abc import Callable

from cypher import query
from kg import elements
from kg.merge.claims import CURATOR, FROM_DUPLICATE, OWN_NAME, View, ends_of, is_link, link_key, other_names
from kg.names import fold
from kg.ontology import EntityClass
from kg.read.catalogue import Catalogue
from kg.schools.catalogue import SchoolCatalogue
from kg.schools.layer import read_hidden, write_hidden
from kg.store import Transaction
from kg.values import as_texts

# As the value of OWN_NAME it differs from what a syllabus gives, so the merge keeps it as an edit.
TYPED = "typed"


def create(transaction: Transaction, key: str, entity_class: EntityClass, properties: View) -> None:
    named = {OWN_NAME: TYPED} if transaction.school else {}
    elements.create_entities(transaction, {key: (entity_class, properties | named | {"sources": [CURATOR]})})


def put(transaction: Transaction, catalogue: Catalogue, key: str, changes: View) -> None:
    """Set properties of an entity, or of a link, which is made or vouched for. None removes one."""
    own_key = _held(transaction, catalogue, key)
    if transaction.school:
        changes = _covering(transaction, catalogue, key, own_key, changes)
    if not is_link(key):
        elements.update(transaction, {own_key: changes})
    elif found := elements.read(transaction, [own_key]):
        sources = sorted({*as_texts(found[own_key]["sources"]), CURATOR})
        elements.update(transaction, {own_key: {"confidence": 1.0} | changes | {"sources": sources}})
    else:
        given = {name: value for name, value in changes.items() if value is not None}
        elements.create_links(transaction, {own_key: {"sources": [CURATOR], "confidence": 1.0} | given})


def remove(transaction: Transaction, catalogue: Catalogue, key: str) -> None:
    """Delete a link, or an entity with its links."""
    for own_key in _own_keys(catalogue, key) or [key]:
        if is_link(key):
            elements.delete(transaction, [own_key])
        else:
            transaction.run(query("detach_entity"), id=own_key)
    if transaction.school and elements.read(transaction.within(None), [key]):
        hide(transaction, key)


def hide(transaction: Transaction, key: str) -> None:
    """Keep from a school whatever the library has under this key."""
    write_hidden(transaction, read_hidden(transaction) | {key: None})


def unhide(transaction: Transaction, chosen: Callable[[str], bool]) -> None:
    """Let the library show again under the chosen keys."""
    hidden = read_hidden(transaction)
    write_hidden(transaction, {key: names for key, names in hidden.items() if not chosen(key)})


def _own_keys(catalogue: Catalogue, key: str) -> list[str]:
    return catalogue.own_keys(key) if isinstance(catalogue, SchoolCatalogue) else []


def _held(transaction: Transaction, catalogue: Catalogue, key: str) -> str:
    """The key to write under. For the library's entity, a school gets an empty one that no source asserts."""
    if not transaction.school:
        return key
    if keys := _own_keys(catalogue, key):
        return keys[0]
    if is_link(key):
        head, tail = (_held(transaction, catalogue, end) for end in ends_of(key))
        return link_key(head, key.split("\t")[1], tail)
    if (entry := catalogue.get(key)) and not elements.read(transaction, [key]):
        elements.create_entities(transaction, {key: (entry.entity_class, {"sources": []})})
    return key


def _covering(transaction: Transaction, catalogue: Catalogue, key: str, own_key: str, changes: View) -> View:
    """Hide those of the library's values that would show through, and return what her own node gets."""
    changes = changes | ({OWN_NAME: TYPED} if "name" in changes else {})
    hidden = read_hidden(transaction)
    beneath = elements.read(transaction.within(None), [key]).get(key)
    if beneath is None or hidden.get(key, ()) is None:
        return changes
    removed = {name for name, value in changes.items() if value is None and name in beneath}
    own = elements.read(transaction, [own_key]).get(own_key, {})
    removed.update(hidden.get(own_key) or (), changes.keys() & own.get(FROM_DUPLICATE, ()))
    if "aliases" in changes and (entry := catalogue.get(key)):
        name = changes.get("name", entry.name)
        if set(map(fold, [entry.name, *entry.aliases])) - set(map(fold, [name, *changes["aliases"]])):
            removed.add("aliases")
        elif "aliases" not in removed:
            # The library's other names stay the library's to change.
            theirs = set(map(fold, as_texts(beneath.get("aliases"))))
            changes["aliases"] = other_names(name, (a for a in changes["aliases"] if fold(a) not in theirs))
    if removed:
        write_hidden(transaction, hidden | {own_key: sorted(removed)})
    return changes
