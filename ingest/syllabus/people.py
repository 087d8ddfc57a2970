"""Tell a table of people from one of figures. A child's name and injuries must never become a move.

No list holds every first name, so a column headed Name is of people until something shows that it is not.
"""

import re

from ingest.rolls import Names
from ingest.syllabus.rows import CLASSES
from kg.names import fold
from kg.read.catalogue import Catalogue
from runtime.sheets import Sheet

# No syllabus has such a column.
_PERSONAL = re.compile(
    r"\b(?:dob|d o b|birth(?:day|date)?|surname|(?:first|last|family|given) ?name|forename|(?:tele)?phone"
    r"|e ?mail|post ?code|guardians?|emergency|allerg\w+|medication)\b"
    r"|^(?:students?|pupils?|learners?|child|members?|parents?|mother|father)(?: name| id| number)?$"
    r"|^(?:born|mobile|tel|(?:home )?address)$"
)
# A syllabus may have one of these too, but then it calls its rows figures, or says more of them.
_OFTEN_PERSONAL = re.compile(
    r"\b(?:age|injur\w+|medical|health|conditions?|restrictions?|parents?|contact|mobile|address|paid|fees?"
    r"|attend\w+|present|absent|joined|enrol\w+|gender|sex|consent)\b"
)
_ABOUT_ANYONE = {"name", "level", "description", "style", "role", "type"}
_CONTACT = re.compile(r"\w@\w[\w-]*\.\w|(?<!\S)\(?[+0](?:[ ()-]*\d){9,}(?![\w/])")
# What a register notes of a child, and a syllabus hardly of a figure.
_OF_A_CHILD = re.compile(
    r"\b(?:asthma\w*|inhaler|epipen|allerg\w+|diabet\w+|epilep\w+|adhd|autis\w+|scoliosis|sprained"
    r"|physio|mum|mom|dad)\b"
)
# A register may say what a child needs, is good at or dances next, but none of these.
_ONLY_OF_FIGURES = {
    *("description", "timing", "cue", "impact", "demands", "tempo", "metre", "phrase_length"),
    *("prerequisites", "followed_by", "preceded_by", "steps", "derived_from", "corrects"),
}
_ALSO_OF_PEOPLE = {"next", "follow"}


def sign_of_people(table: Sheet, graph: Catalogue) -> str | None:
    """Why the table seems to list people, if it does."""
    others = [heading for at, heading in enumerate(table.headings) if at not in table.columns.values()]
    plain = is_plain_list(table)
    for heading in others:
        if _PERSONAL.search(fold(heading)) or (plain and _OFTEN_PERSONAL.search(fold(heading))):
            return f"it has a column headed {heading}"
    if not _is_headed_name(table):
        return None
    notes = [cell for row in table.rows for cell in (*row.others.values(), row.cells.get("description", ""))]
    if plain and any(map(_CONTACT.search, notes)):
        return "it holds e-mail addresses or phone numbers"
    if word := plain and _OF_A_CHILD.search(fold(" ".join(notes))):
        return f"its notes speak of {word[0]!r}"
    names, known = {row.cells["name"] for row in table.rows if "name" in row.cells}, Names(graph)
    if known.are_of_people(names):
        return "its names read like people's"
    if _has_a_column_of_figures(table) or known.are_of_figures(names):
        return None
    return "nothing shows that its column Name holds figures"


def is_plain_list(table: Sheet) -> bool:
    """Whether its known columns would suit a class list as well."""
    return _is_headed_name(table) and table.columns.keys() <= _ABOUT_ANYONE


def _is_headed_name(table: Sheet) -> bool:
    return fold(table.headings[table.columns["name"]]) == "name"


def _has_a_column_of_figures(table: Sheet) -> bool:
    columns = {name for name, at in table.columns.items() if fold(table.headings[at]) not in _ALSO_OF_PEOPLE}
    # A register may describe a few children, but not most.
    described = sum("description" in row.cells for row in table.rows) > len(table.rows) / 2
    telling = columns & _ONLY_OF_FIGURES - (set() if described else {"description"})
    return any(telling & row.cells.keys() or fold(row.cells.get("type", "")) in CLASSES for row in table.rows)
