"""What one row of a syllabus says about its own entity."""

import re
from dataclasses import replace

from kg.levels import is_level_name
from kg.merge.statement import MAX_NAME_LENGTH, RESERVED
from kg.names import fold
from kg.ontology import BODY_PART, FAULT, MOVE, SKILL, STYLE
from kg.records import ROW_ORDER, Entity, Value
from runtime.sheets import Row

COLUMNS = {
    "name": (
        "Figure",
        "Figure name",
        "Move",
        "Move name",
        "Step name",
        "Pattern",
        "Name of figure",
        "Name of move",
        "Name",
        "Step",
        "Figures",
        "Moves",
    ),
    "style": ("Dance", "Style", "Dance name", "Dance style", "Genre"),
    "type": ("Type",),
    "level": ("Level", "Syllabus level", "Grade", "Difficulty", "Medal"),
    "aliases": ("Aliases", "Alias", "Also known as", "AKA", "Other names", "Also called"),
    "description": ("Description", "Definition"),
    "timing": ("Timing", "Rhythm"),
    "cue": ("Cue", "Cues", "Teaching cue", "Teaching cues"),
    "role": ("Role",),
    "impact": ("Impact",),
    "supervision": (
        *("Supervision", "Needs supervision", "Supervision needed", "Supervision required"),
        *("Requires supervision", "Supervised", "Spotter", "Needs spotter", "Needs a spotter"),
    ),
    "demands": ("Demands",),
    "tempo": ("Tempo", "BPM", "Beats a minute"),
    "metre": ("Metre", "Meter", "Time signature"),
    "phrase_length": ("Phrase length",),
    "prerequisites": ("Prerequisites", "Prerequisite", "Prereqs", "Prereq", "Requires"),
    "followed_by": (
        "Followed by",
        "Can be followed by",
        "May be followed by",
        "Following figures",
        "Follow",
        "Next",
        "Leads to",
    ),
    "preceded_by": ("Preceded by", "Can be preceded by", "Preceding figures", "Precede"),
    "steps": ("Steps", "Made of", "Components"),
    "derived_from": ("Derived from",),
    "skills": ("Skills", "Skill", "Required skills", "Skills required", "Requires skill"),
    "faults": ("Faults", "Fault", "Common faults", "Common mistakes", "Common errors", "Mistakes"),
    "corrects": ("Corrects",),
    "drills": ("Drills", "Drill"),
    "body_parts": ("Body parts", "Body part"),
}
CLASSES = {
    "move": MOVE,
    "figure": MOVE,
    "drill": MOVE,
    "skill": SKILL,
    "fault": FAULT,
    "style": STYLE,
    "body part": BODY_PART,
}
_SYNONYMS = {"lead": "leader", "man": "leader", "follow": "follower", "lady": "follower"}
_NO = {"no", "n", "false", "0", "nein", "non", "not needed", "not required"}
_IMPACTS = {"l": "low", "lo": "low", "m": "medium", "med": "medium", "h": "high", "hi": "high"}
# What people type to say that a cell is empty.
_NOTHING = {"", "none", "n a", "na", "null"}
_BLANK_MARKS = "-–—_./☐□⬜ "


class BadRowError(Exception):
    pass


def items_of(cell: str) -> list[str]:
    """The items between semicolons, bars and line ends."""
    items = (item.strip(" •·") for item in re.split(r"[;|\n]", cell))
    return [item for item in items if fold(item) not in _NOTHING]


def entity_of(row: Row, *, needs_style: bool) -> Entity:
    if row.fault:
        raise BadRowError(row.fault)
    cells = {column: cell for column, cell in row.cells.items() if _says_something(column, cell)}
    name, style = (" ".join(cells.get(column, "").split()) for column in ("name", "style"))
    if not name:
        raise BadRowError("It has no name. Fill in the figure's name, or delete the row.")
    if max(len(name), len(style)) > MAX_NAME_LENGTH:
        raise BadRowError(f"Its name or style is longer than {MAX_NAME_LENGTH} characters. Shorten it.")
    kind = fold(cells.get("type", ""))
    entity_class = CLASSES.get(kind, MOVE)
    if entity_class is MOVE and kind != "drill" and needs_style and not style:
        raise BadRowError(f"{name!r} has no style. Fill it in, or give a style for the whole file.")
    properties = {_property_name(heading): cell for heading, cell in row.others.items()}
    aliases = items_of(cells.get("aliases", ""))
    return Entity(
        entity_class,
        name,
        style=(style or None) if entity_class is MOVE else None,
        aliases=aliases if len(aliases) > 1 else items_of("".join(aliases).replace(",", ";")),
        properties=properties | _known_properties(cells, kind),
    )


def joined(rows: list[Entity]) -> Entity:
    """One figure from its rows. A leader's and a follower's rows each keep their own words."""
    by_role = len({row.properties.get("role") for row in rows} - {None}) > 1
    values: dict[str, list[Value]] = {}
    for row in rows:
        for name, value in row.properties.items():
            if (
                by_role
                and name not in ("level", "timing", "kind", "impact", "supervision", "chart")
                and "role" in row.properties
            ):
                if name == "role":
                    continue
                name = _property_name(f"{row.properties['role']} {name}")
            if value is not None and value not in values.setdefault(name, []):
                values[name].append(value)
    properties = {
        name: "\n".join(map(str, found)) if isinstance(found[0], str) else max(found, key=str)
        for name, found in values.items()
    }
    return replace(rows[0], aliases=[alias for row in rows for alias in row.aliases], properties=properties)


def _says_something(column: str, cell: str) -> bool:
    """In some columns a sign is enough: a tick, a warning or a row of stars."""
    if not fold(cell) and column in ("supervision", "impact", "level"):
        return bool(cell.strip(_BLANK_MARKS))
    return fold(cell) not in _NOTHING


def _known_properties(cells: dict[str, str], kind: str) -> dict[str, Value]:
    properties: dict[str, Value] = {
        name: cells[name]
        for name in ("description", "timing", "cue", "metre", "demands", "tempo", "chart")
        if name in cells
    }
    if kind == "drill":
        properties["kind"] = kind
    elif kind and kind not in CLASSES:
        properties["type"] = cells["type"]
    if level := cells.get("level"):
        properties["level"] = level.title() if is_level_name(level) else level
    if role := cells.get("role", "").lower():
        properties["role"] = _SYNONYMS.get(role, role)
    if impact := re.sub(r"[ -]impact$", "", cells.get("impact", "").lower()):
        properties["impact"] = _IMPACTS.get(impact, impact)
    if "supervision" in cells:
        # Whatever else a teacher writes here is a reason for care.
        properties["supervision"] = fold(cells["supervision"]) not in _NO
    if length := cells.get("phrase_length"):
        counts = re.fullmatch(r"(\d{1,4})(?:[.,]0+)?(?: ?(?:counts|beats))?", length.lower())
        if counts is None:
            raise BadRowError(
                f"The phrase length {length!r} is not a number of counts. Write one, such as 8."
            )
        properties["phrase_length"] = int(counts[1])
    return properties


def _property_name(heading: str) -> str:
    name = fold(heading).replace(" ", "_") or "column"
    return f"sheet_{name}" if name in RESERVED or name in ("kind", "chart", "arrays", ROW_ORDER) else name
