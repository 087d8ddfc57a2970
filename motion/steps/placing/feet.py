"""Which foot takes each step, and where the chart's feet do not add up."""

from motion.steps.pattern import Action, Foot
from motion.steps.placing.reading import Reading

_ON_THE_STANDING_FOOT = (Action.HOLD, Action.HOP)


def find_feet(reading: Reading) -> None:
    """The feet alternate, so one that is named settles all the others."""
    faults = {foot: _alternate(reading, foot) for foot in Foot}
    first = min(Foot, key=lambda foot: (bool(faults[foot]) and faults[foot][0][0] == 0, len(faults[foot])))
    if not any(faults.values()):
        reading.report(None, "No step says which foot moves. Write LF or RF in the first.")
        reading.first_free = reading.last_free = None
        return
    for at, cause in _alternate(reading, first):
        reading.report(reading.steps[at].label, cause)
    reading.first_free = first
    if faults[first]:
        reading.last_free = None


def _alternate(reading: Reading, first: Foot) -> list[tuple[int, str]]:
    """Gives each step its foot and weight, starting with `first` free. Returns the steps that cannot be."""
    free, either = first, False
    faults = []
    for at, step in enumerate(reading.steps):
        placement = step.placement
        named = placement.foot
        if named is None and placement.action is Action.STEP and abs(placement.leftward) > 0.9:
            named = Foot.LEFT if placement.leftward > 0 else Foot.RIGHT
        if placement.action in _ON_THE_STANDING_FOOT:
            if placement.action is Action.HOP and named is free and not either:
                faults.append((at, f"It hops on the {named} foot, but the weight is on the other."))
            step.foot, step.weight = free.other, 0.5 if placement.weight == 0.5 or either else 1.0
            either = step.weight == 0.5
            continue
        step.foot = named or free
        settles = (
            placement.action is Action.REPLACE and at > 0 and reading.steps[at - 1].action is Action.HOLD
        )
        if step.foot is not free and not either and not settles:
            since = f"step {reading.steps[at - 1].label}" if at else "the start"
            faults.append(
                (at, f"It moves the {step.foot} foot, which has had the weight since {since}. "
                 "Change the foot, or write “without weight” in the step before.")
            )  # fmt: skip
        following = reading.steps[at + 1].placement if at + 1 < len(reading.steps) else None
        moves_again = following and following.foot is step.foot and following.action is not Action.HOP
        step.weight = float(not moves_again) if placement.weight is None else placement.weight
        free = step.foot.other if step.weight else step.foot
        # One wrong foot is reported once, and not again on the step after it.
        either = step.weight == 0.5 or (bool(faults) and faults[-1][0] == at)
    reading.last_free = None if either else free
    return faults
