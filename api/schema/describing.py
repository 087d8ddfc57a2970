"""A field or an argument with its description, which each one must have."""

from typing import Any

import strawberry

from teach.learners.ages import AgeBand

# Several modules use it, and it has to be described before the first does.
strawberry.enum(AgeBand, description="Under 7, 7 to 12, 13 to 17, 18 to 64, and 65 or over.")


def field(description: str, **options: Any) -> Any:
    return strawberry.field(description=description, **options)


def argument(description: str) -> Any:
    return strawberry.argument(description=description)
