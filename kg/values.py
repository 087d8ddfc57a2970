"""Properties as readers need them. A curator can type any value where we write text or a list."""


def as_text(value: object) -> str | None:
    return None if value is None else str(value)


def as_texts(value: object) -> list[str]:
    if isinstance(value, list):
        return [str(item) for item in value]
    return [] if value is None else [str(value)]


def as_number(value: object, default: float) -> float:
    return float(value) if isinstance(value, int | float) and value == value else default
