"""Saved plans. Each is checked again when it is opened, against today's syllabus and records."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime
from pathlib import Path

import pydantic
import sqlalchemy as sa

from runtime.errors import BadInputError, ConflictError, NotFoundError
from runtime.files import read_text, require_file
from teach.learners.fields import LONGEST_NAME, called, clean, new_id, require_teacher
from teach.learners.made_for import learners_of_work
from teach.lessons.audience import Audience
from teach.lessons.courses.planning import plan_again
from teach.lessons.plan import Draft, Plan
from teach.lessons.planner import check_plan, tidied
from teach.services import Services
from teach.state.tables import classes, learners, made_for, plans
from teach.viewer import Viewer

_DRAFT = pydantic.TypeAdapter(Draft)


@dataclass(frozen=True)
class SavedPlan:
    id: str
    name: str
    learner: str | None
    class_id: str | None
    made_for: str | None
    saved_at: datetime


@dataclass(frozen=True)
class PlanFile(Draft):
    """What `--json` prints, as far as it can be edited."""

    id: str | None = None
    learner: str | None = None
    class_id: str | None = None


def list_plans(services: Services, viewer: Viewer, *conditions: sa.ColumnElement[bool]) -> list[SavedPlan]:
    """The newest first. A learner sees their own, and none of a class."""
    whom = sa.func.coalesce(learners.c.name, classes.c.name)
    wanted = (
        sa.select(*plans.c["id", "title", "learner_id", "class_id"], whom, plans.c.saved_at)
        .select_from(plans.outerjoin(learners).outerjoin(classes))
        .where(plans.c.account == viewer.account, *conditions)
        .order_by(plans.c.saved_at.desc(), plans.c.id)
    )
    if viewer.learner:
        wanted = wanted.where(plans.c.learner_id == viewer.learner)
    with services.state.connect() as connection:
        return [
            SavedPlan(*row[:5], saved_at=row.saved_at.replace(tzinfo=UTC))
            for row in connection.execute(wanted)
        ]


def plans_for(
    services: Services, viewer: Viewer, learner: str | None, class_id: str | None
) -> list[SavedPlan]:
    audience = Audience.find(services, viewer, learner, class_id)
    conditions = [plans.c.learner_id == audience.learner.id] if audience.learner else []
    conditions += [plans.c.class_id == audience.dance_class.id] if audience.dance_class else []
    return list_plans(services, viewer, *conditions)


def find_plan(services: Services, viewer: Viewer, text: str) -> SavedPlan:
    text = clean(text, "plan's id", 10 * LONGEST_NAME)
    return called(
        text, list_plans(services, viewer, plans.c.id == text) or list_plans(services, viewer), "plan"
    )


def as_saved(services: Services, audience: Audience, plan_id: str | None) -> Audience:
    """A plan whose class was deleted is still for those who were in it."""
    if plan_id is None or audience.viewer is None or audience.learner or audience.dance_class:
        return audience
    return replace(audience, former_class=learners_of_work(services, audience.viewer, plan_id))


def open_plan(services: Services, viewer: Viewer, text: str) -> Plan:
    saved = find_plan(services, viewer, text)
    with services.state.connect() as connection:
        stored = connection.execute(sa.select(*plans.c["draft", "revision"]).filter_by(id=saved.id)).first()
    if stored is None:
        raise NotFoundError("The plan has just been deleted.", "Make a new one.")
    audience = as_saved(services, Audience.find(services, viewer, saved.learner, saved.class_id), saved.id)
    plan = check_plan(services, audience, _DRAFT.validate_python(stored.draft))
    return replace(plan, id=saved.id, revision=stored.revision)


def save_plan(
    services: Services,
    audience: Audience,
    draft: Draft,
    replacing: str | None = None,
    revision: int | None = None,
) -> Plan:
    """A plan with problems is saved too: the teacher decides, and they show whenever it is opened.

    With the `revision` that was edited, a plan that someone has saved since is not overwritten.
    """
    viewer = audience.viewer
    assert viewer is not None, "a plan is saved for an account"
    require_teacher(viewer, "save a plan")
    key = find_plan(services, viewer, replacing).id if replacing else new_id("plan")
    draft = tidied(services, draft)
    plan = check_plan(services, as_saved(services, audience, key), draft)
    row = {
        "account": viewer.account,
        "learner_id": plan.learner,
        "class_id": plan.class_id,
        "title": plan.title,
        "draft": _DRAFT.dump_python(draft, mode="json"),
        "saved_at": datetime.now(UTC),
    }
    edited = {"id": key} if revision is None else {"id": key, "revision": revision}
    update = plans.update().filter_by(**edited).values(revision=plans.c.revision + 1)
    write = update if replacing else plans.insert().values(id=key)
    try:
        with services.state.begin() as connection:
            revision = connection.scalar(write.values(row).returning(plans.c.revision))
            if revision and (plan.learner or plan.class_id):
                connection.execute(made_for.delete().filter_by(work_id=key))
    except sa.exc.IntegrityError as error:
        raise NotFoundError("Its learner or class has just been removed.", "Choose another.") from error
    if revision is None:
        raise ConflictError(
            "This plan was changed in another tab or by someone else after you opened it.",
            "Open it again to see their changes, or save yours as a new plan.",
        )
    return replace(plan, id=key, revision=revision)


def replan_saved(services: Services, viewer: Viewer, text: str, done: int, again: Sequence[str] = ()) -> Plan:
    """A saved course with its remaining lessons planned again. It is not saved over."""
    require_teacher(viewer, "plan a course again")
    old = open_plan(services, viewer, text)
    audience = audience_of(services, viewer, old)
    new = plan_again(services, audience, draft_of(old), done, again)
    return replace(new, id=old.id, revision=old.revision)


def audience_of(services: Services, viewer: Viewer, plan: Plan | PlanFile) -> Audience:
    return as_saved(services, Audience.find(services, viewer, plan.learner, plan.class_id), plan.id)


def delete_plan(services: Services, viewer: Viewer, text: str) -> SavedPlan:
    saved = find_plan(services, viewer, text)
    require_teacher(viewer, "delete a plan")
    with services.state.begin() as connection:
        connection.execute(plans.delete().filter_by(id=saved.id))
        connection.execute(made_for.delete().filter_by(work_id=saved.id))
    return saved


def draft_of(plan: Plan | PlanFile) -> Draft:
    return Draft(**{each.name: getattr(plan, each.name) for each in fields(Draft)})


def read_plan_file(path: Path) -> PlanFile:
    require_file(path, 20)
    try:
        return pydantic.TypeAdapter(PlanFile).validate_json(read_text(path))
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        place = f" at {'.'.join(map(str, first['loc']))}" if first["loc"] else ""
        raise BadInputError(
            f"{path.name} is not a plan{place}: {first['msg']}.",
            "Start from the JSON of a plan, and edit that.",
        ) from error
