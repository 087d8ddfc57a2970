"""Giving a lesson's items their minutes, so that they add up exactly."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from teach.lessons.courses.pacing import BREAK_MINUTES
from teach.lessons.plan import DraftItem, Section


@dataclass(eq=False)
class Slot:
    """An item that waits for its minutes. Those of priority 0 are never left out, and then the lower stay."""

    item: DraftItem
    least: float
    ideal: float
    most: float
    priority: int = 0


def fitted(slots: Sequence[Slot], minutes: int) -> list[DraftItem]:
    """In their order. If every slot has its most and time is left, they all run over alike."""
    given: dict[Slot, int] = {}
    needed = 0.0
    for slot in sorted(slots, key=lambda slot: slot.priority):
        if len(given) < minutes and (slot.priority == 0 or needed + slot.least <= minutes):
            given[slot] = 1
            needed += max(slot.least, 1)

    def want(slot: Slot) -> tuple[int, float]:
        if given[slot] < slot.least:
            return 0, given[slot] / slot.least
        return 1 + (given[slot] + 1 > slot.most), (given[slot] + 0.5) / slot.ideal

    wants = {slot: want(slot) for slot in given}
    for _ in range(minutes - len(given)):
        neediest = min(wants, key=wants.__getitem__)
        given[neediest] += 1
        wants[neediest] = want(neediest)
    return [replace(slot.item, minutes=given[slot]) for slot in slots if slot in given]


def with_breaks(items: list[DraftItem], breaks: int) -> list[DraftItem]:
    """Between two parts, where it can be."""
    ends = list(accumulate(item.minutes for item in items))
    is_inside = [item.part == after.part for item, after in pairwise(items)]
    for number in range(breaks, 0, -1):
        due = ends[-1] * number / (breaks + 1)
        after = min(range(len(ends) - 1), key=lambda at: abs(ends[at] - due) + 10 * is_inside[at])
        items.insert(
            after + 1, DraftItem(Section.BREAK, BREAK_MINUTES, "Break", note="Water, and keep warm.")
        )
    return items
