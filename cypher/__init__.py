"""Every query, as a .cypher file: migrations/, queries/ and the curators' recipes/."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def query(name: str, **identifiers: str) -> str:
    """The text of queries/`name`.cypher, with each `<slot>` filled by a label or relation type.

    Cypher takes no parameter in those places. All other values travel as parameters.
    """
    text = (FOLDER / "queries" / f"{name}.cypher").read_text(encoding="utf-8")
    for slot, identifier in identifiers.items():
        text = text.replace(f"<{slot}>", "`" + identifier.replace("\\", "").replace("`", "``") + "`")
    return text


def migrations() -> dict[int, list[str]]:
    """The statements of each numbered migration, oldest first."""
    return {
        int(file.name.partition("_")[0]): [
            statement for statement in file.read_text(encoding="utf-8").split(";") if statement.strip()
        ]
        for file in sorted((FOLDER / "migrations").glob("*.cypher"))
    }
