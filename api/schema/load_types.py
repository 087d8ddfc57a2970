"""What makes a recording hard, and what would ease it."""

import strawberry

from api.schema.describing import field


@strawberry.type(description="One of the hardest counts of a recording.")
class HardCount:
    count: int = field("From 1.")
    second: float = field("When it starts.")
    load: float = field("From 0 to 100.")
    causes: list[str] = field("The names of what makes it hard, the strongest first.")


@strawberry.type(description="Something that makes a movement hard. It is measured on the movement itself.")
class LoadCause:
    name: str = field("One of coordination, speed, turns, balance, changes of level and novelty.")
    strength: float = field("From 0 to 100, over its worst quarter of the counts.")
    counts: list[int] = field("The few counts on which it is strongest.")
    meaning: str = field("The cause in a sentence.")


@strawberry.type(description="The fastest tempo at which no count is above a load.")
class Easing:
    load: float = field("The load that was asked for.")
    reached: bool = field("False if even this speed, the slowest tried, is above it.")
    speed: float = field("As a share of the recorded speed, from 0.3 to 1.")
    bpm: float | None = field("As a tempo, if the recording has one.")
    peak: float = field("The hardest count's load at this speed.")
