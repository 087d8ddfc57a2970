"""Corrections of how a collection of notes is understood."""

import strawberry

from api.schema.describing import field
from ingest.documents.labels import Meaning
from ingest.notes.corrections import Corrections, Layout, PageKind

strawberry.enum(Meaning, name="FieldMeaning", description="What a heading or label in notes means.")
strawberry.enum(PageKind, description="What a page or section of notes is about.")
strawberry.enum(Layout, name="NotesLayout", description="What each figure has of its own in the notes.")


@strawberry.input(description="What one heading, label or key of front matter means.")
class FieldCorrection:
    label: str = field("As the preview shows it.")
    meaning: Meaning = field("TEXT keeps it as text and no more.")


@strawberry.input(description="What the pages in one folder are.")
class FolderCorrection:
    name: str = field("Its path within the collection. The top folder's is empty.")
    kind: PageKind = field("LEFT_OUT keeps them out of the graph.")


@strawberry.input(description="A dance that was taken for another.")
class StyleCorrection:
    read: str = field("As the preview shows it. Empty for the figures of no dance.")
    meant: str = field("A style of the graph, or a new one.")


@strawberry.input(description="They hold for the whole collection, and are kept for its next import.")
class NotesCorrections:
    layout: Layout | None = field("By default the notes tell.", default=None)
    fields: list[FieldCorrection] | None = field("Of headings and labels.", default=None)
    folders: list[FolderCorrection] | None = field("Of folders.", default=None)
    styles: list[StyleCorrection] | None = field("Of dances.", default=None)

    def given(self) -> Corrections:
        return Corrections(
            self.layout,
            {it.label: it.meaning for it in self.fields or ()},
            {it.name: it.kind for it in self.folders or ()},
            {it.read: it.meant for it in self.styles or ()},
        )
