"""Every query, as a .cypher file: migrations/, queries/ and the curators' recipes/."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def query(name: str, **identifiers: str | tuple[str, ...]) -> str:
    """The text of queries/`name`.cypher, with each `<slot>` filled by a label or relation type.

    Cypher takes no parameter in those places. All other values travel as parameters.
    A tuple is any number of labels, each of which gets its own colon.
    """
    text = (FOLDER / "queries" / f"{name}.cypher").read_text(encoding="utf-8")
    for slot, identifier in identifiers.items():
        if isinstance(identifier, str):
            text = text.replace(f"<{slot}>", _quoted(identifier))
        else:
            text = text.replace(f"<{slot}>", "".join(f":{_quoted(label)}" for label in identifier))
    return text


def _quoted(identifier: str) -> str:
    return "`" + identifier.replace("\\", "").replace("`", "``") + "`"


def migrations() -> dict[int, list[str]]:
    """The statements of each numbered migration, oldest first."""
    return {
        int(file.name.partition("_")[0]): [
            statement for statement in file.read_text(encoding="utf-8").split(";") if statement.strip()
        ]
        for file in sorted((FOLDER / "migrations").glob("*.cypher"))
    }
