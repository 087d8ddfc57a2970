"""Which shape a style's lessons have: the teacher's own, or else the usual one for its kind."""

import re
from dataclasses import asdict, dataclass

import pydantic
import sqlalchemy as sa

from kg.names import fold
from runtime.state.database import exclusive
from teach.learners.fields import require_teacher
from teach.lessons.curriculum import Curriculum
from teach.lessons.curriculum_cache import read_curriculum, style_id
from teach.lessons.shapes.shape import Part, Shape, checked_shape, shipped_shape
from teach.safety.demands import Demand
from teach.services import Services
from teach.state.tables import lesson_shapes
from teach.viewer import Viewer

_PARTS = pydantic.TypeAdapter(list[Part])
_USUAL = {
    "stage": r"(?<!street )jazz|contemporary|modern(?! jive)|lyrical|tap|musical theatre",
    "ballet": r"ballet",
    "street": r"street|hip ?hop|break\w*|pop\w*|lock\w*|house|waack\w*|krump\w*|commercial|dancehall",
    "couples": r"ballroom|latin|salsa|casino|rueda|bachata|kizomba|zouk|merengue|mambo|tango|milonga|swing"
    r"|lindy|jive|balboa|waltz|foxtrot|quickstep|rumba|cha cha|samba|paso doble|bolero|hustle|two step",
}


@dataclass(frozen=True)
class StyleShape:
    style: str
    is_own: bool
    parts: Shape


def shape_for(
    services: Services, viewer: Viewer | None, style: str | None, level: str | None = None
) -> StyleShape:
    """`style` is an id. One that she gave Ballroom holds for Waltz too. `level` is a course's aim."""
    curriculum = read_curriculum(services)
    lineage = [style or "", *curriculum.style_parents.get(style or "", ())]
    name = curriculum.style_names.get(style or "", "")
    if viewer:
        wanted = sa.select(*lesson_shapes.c["style_id", "parts"]).filter_by(account=viewer.account)
        with services.state.connect() as connection:
            own = {services.catalogue().current_id(key): parts for key, parts in connection.execute(wanted)}
        if parts := next((own[key] for key in lineage if key in own), None):
            return StyleShape(name, True, _PARTS.validate_python(parts))
    usual = _usual_name(curriculum, lineage)
    is_medal = usual == "couples" and re.search(r"\b(bronze|silver|gold)\b", fold(level or ""))
    return StyleShape(name, False, shipped_shape("medal" if is_medal else usual))


def shape_of_style(services: Services, viewer: Viewer | None, style: str) -> StyleShape:
    return shape_for(services, viewer, style_id(services.catalogue(), style))


def set_shape(services: Services, viewer: Viewer, style: str, parts: Shape | None) -> StyleShape:
    """Without `parts`, the style goes back to its usual shape."""
    require_teacher(viewer, "change a lesson's shape")
    key = {"account": viewer.account, "style_id": style_id(services.catalogue(), style)}
    rows = None if parts is None else [*map(asdict, checked_shape(parts))]
    with exclusive(services.state, viewer.account) as connection:
        connection.execute(lesson_shapes.delete().filter_by(**key))
        if rows:
            connection.execute(lesson_shapes.insert().values(**key, parts=rows))
    return shape_for(services, viewer, key["style_id"])


def _usual_name(curriculum: Curriculum, lineage: list[str]) -> str:
    for style in lineage:
        name = fold(curriculum.style_names.get(style, ""))
        for shape, words in _USUAL.items():
            if re.search(rf"\b(?:{words})\b", name):
                return shape
    figures = curriculum.figures(lineage[0] or None)
    partnered = sum(Demand.PARTNERING in each.demands.known for each in figures)
    return "couples" if 2 * partnered > len(figures) else "general"
