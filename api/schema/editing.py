"""Edits by hand. They win over every source, and survive any later import."""

import asyncio
from enum import Enum
from typing import Annotated, Any

import strawberry

from api.access.tokens import Role
from api.context import Info
from api.schema.describing import argument, field
from api.schema.entities import Entity, StyleArgument
from api.schema.search import find_entry
from kg.curation.editing import Details
from kg.ontology import SIGNATURES, EntityClass, Relation
from teach.library.editing import Editor, Triple

Named = Annotated[strawberry.ID, argument("An entity's id, or a name that only it has.")]
Head = Annotated[strawberry.ID, argument("Where the link starts: an id or a name.")]
Tail = Annotated[strawberry.ID, argument("Where the link ends: an id or a name.")]
Kind = Annotated[Relation, argument("`linkRules` tells which classes each may join.")]


@strawberry.enum(description="The part that a partner dances.")
class DanceRole(Enum):
    LEADER = "leader"
    FOLLOWER = "follower"


@strawberry.enum(description="How hard a move is on the body.")
class Impact(Enum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


def _optional(description: str) -> Any:
    return strawberry.field(default=strawberry.UNSET, description=description)


@strawberry.input(description="What to change. A field that is left out stays, and null or '' removes it.")
class EntityDetails:
    aliases: list[str] | None = _optional("All its other names.")
    description: str | None = _optional("What it is.")
    level: str | None = _optional("In your own words, such as Bronze.")
    timing: str | None = _optional("As a teacher speaks it, such as 123 or SQQ.")
    cue: str | None = _optional("What a teacher says to help.")
    role: DanceRole | None = _optional("For a move that only one partner dances.")
    impact: Impact | None = _optional("Lesson plans respect it.")
    supervision: bool | None = _optional("Whether it needs a teacher's approval, as lifts and pointe do.")
    drill: bool | None = _optional("Whether a move is an exercise, and no figure.")
    metre: str | None = _optional("A style's, such as 3/4.")
    phrase_length: int | None = _optional("The counts in a style's phrase.")


def _properties(details: EntityDetails | None) -> Details:
    given = {
        name: value.value if isinstance(value, Enum) else value
        for name, value in (vars(details) if details else {}).items()
        if value is not strawberry.UNSET
    }
    if "drill" in given:
        given["kind"] = "drill" if given.pop("drill") else None
    return given


@strawberry.type(description="A link that was made, changed or removed.")
class EditedLink:
    head: Entity = field("Where it starts.")
    relation: Relation = field("Its kind.")
    tail: Entity = field("Where it ends.")

    @classmethod
    def of(cls, link: Triple) -> "EditedLink":
        return cls(head=Entity.of(link[0]), relation=link[1], tail=Entity.of(link[2]))


@strawberry.type(description="One way in which the ontology lets two entities be linked.")
class LinkRule:
    head: EntityClass = field("The class where the link starts.")
    relation: Relation = field("The link's kind.")
    tail: EntityClass = field("The class where it ends.")


@strawberry.type(description="A curator edits for everyone, and a teacher for her own school.")
class EditRights:
    edit: bool = field("Whether you may change it and its links.")
    delete: bool = field("Whether you may delete it.")


@strawberry.type
class EditingQueries:
    @strawberry.field(description="The links that `addLink` takes.")
    def link_rules(self, info: Info) -> list[LinkRule]:
        rules = [
            LinkRule(head=head, relation=relation, tail=tail)
            for relation, ends in SIGNATURES.items()
            for head, tail in sorted(ends)
        ]
        info.context.spend(len(rules))
        return rules

    @strawberry.field(description="What you may do to an entity.")
    async def edit_rights(self, info: Info, id: Named) -> EditRights:
        await find_entry(info, id)
        may = info.context.caller.role.covers(Role.TEACHER)
        return EditRights(edit=may, delete=may)


@strawberry.type
class EditingMutations:
    @strawberry.mutation(description="Make a move, or a style, skill, fault, body part or piece of context.")
    async def create_entity(
        self,
        info: Info,
        name: Annotated[str, argument("No other move of its style may have it.")],
        entity_class: Annotated[EntityClass, argument("What it is.")] = EntityClass.MOVE,
        style: StyleArgument = None,
        details: Annotated[EntityDetails | None, argument("Its properties.")] = None,
    ) -> Entity:
        properties = {**_properties(details), "name": name}
        return Entity.of(await asyncio.to_thread(_editor(info).create, entity_class, style, properties))

    @strawberry.mutation(description="Rename an entity or change its properties. Its id stays.")
    async def update_entity(
        self,
        info: Info,
        id: Named,
        name: Annotated[
            str | None, argument("A new name. The old one becomes an alias, unless you give `aliases`.")
        ] = None,
        details: Annotated[EntityDetails | None, argument("What to change.")] = None,
    ) -> Entity:
        properties = {**_properties(details), **({} if name is None else {"name": name})}
        return Entity.of(await asyncio.to_thread(_editor(info).update, id, properties))

    @strawberry.mutation(
        description="Delete an entity and its links, and return its id. Only `restore` brings it back."
    )
    async def delete_entity(self, info: Info, id: Named) -> strawberry.ID:
        return strawberry.ID((await asyncio.to_thread(_editor(info).delete, id)).id)

    @strawberry.mutation(description="Link two entities. A circle of prerequisites is refused.")
    async def add_link(
        self,
        info: Info,
        head: Head,
        relation: Kind,
        tail: Tail,
        cue: Annotated[str | None, argument("For this very link, such as a move's fault.")] = None,
    ) -> EditedLink:
        details = {} if cue is None else {"cue": cue}
        return EditedLink.of(await asyncio.to_thread(_editor(info).link, head, relation, tail, details))

    @strawberry.mutation(description="Remove a link. No import brings it back without `restore`.")
    async def remove_link(self, info: Info, head: Head, relation: Kind, tail: Tail) -> EditedLink:
        return EditedLink.of(await asyncio.to_thread(_editor(info).unlink, head, relation, tail))

    @strawberry.mutation(description="Say whether the move `tail` may be danced after the move `head`.")
    async def allow_transition(
        self,
        info: Info,
        head: Head,
        tail: Tail,
        allowed: Annotated[bool, argument("False keeps how often it was seen, and never offers it.")] = True,
    ) -> EditedLink:
        link = await asyncio.to_thread(
            _editor(info).link, head, Relation.FOLLOWED_BY, tail, {"allowed": allowed}
        )
        return EditedLink.of(link)


def _editor(info: Info) -> Editor:
    info.context.caller.require(Role.TEACHER)
    return Editor(info.context.services)
