"""Choosing the figures of every phrase of a stretch of song, each within its load."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motion.choreography.drafting import Drafter, PhraseRequest
from motion.choreography.figures import ALONG_THE_FLOOR, Indices
from motion.choreography.grounding import leaping_in_time
from motion.choreography.joining import Stretch, between, danced, homing, sketched
from motion.choreography.loads import SKETCH_FPS, sketch_loads
from motion.choreography.loops import Loops
from motion.choreography.model import NONE, Choreographer
from motion.choreography.request import Request, UnmetRequestError
from motion.choreography.streams import ARMS, BODY, moment, streams_of
from motion.choreography.timing import FPS, Slot
from motion.skeleton import Array, Joint
from runtime.progress import track

_CANDIDATES = 4
# Past the most ease, only loops are danced.
_EASE_STEP, _LEAST_EASE, _MOST_EASE = 0.75, -3.0, 1.5
# A phrase this far below a load curve is made harder.
_NEAR = 8
# A sketch holds this many figures of each neighbour, and answers for the load of this much of them.
_CONTEXT, _REACH_SECONDS = 3, 0.8


@dataclass(eq=False)
class Part:
    """A phrase, or the time before or after the counts. `tokens` is (slots, 2) once it is chosen.

    Parts with one `theme` share their character. One with an `origin` is that part again, and one with a
    `move` is that basic move. `aim` is the load that a sketch of it may have.
    """

    slots: Sequence[Slot]
    energy: Array
    theme: int
    aim: float = np.inf
    origin: "Part | None" = None
    move: int | None = None
    upright: tuple[bool, bool] = (False, False)
    least_ease: float = _LEAST_EASE
    tokens: Indices | None = None
    sketch_load: float = np.inf

    @property
    def chosen(self) -> Indices | None:
        return self.origin.tokens if self.origin else self.tokens


# Beside a part lies another, or finished frames, or nothing.
Neighbour = Part | Array | None


class Arranger:
    def __init__(
        self, model: Choreographer, request: Request, usual_slots: Sequence[Slot], rng: np.random.Generator
    ) -> None:
        """`usual_slots` are those of a whole phrase at the song's tempo."""
        self._usual_slots, self.scorer = usual_slots, request.scorer
        self.vocabulary = model.vocabulary(request.style)
        shown = self.vocabulary.shown
        avoided = shown[:, [number - 1 for number in request.avoid]]
        self.allowed = (shown.sum(axis=1) > 0) & (avoided.sum(axis=1) == 0)
        if not self.allowed.any():
            raise UnmetRequestError("Every figure that was learned is to be avoided.", "Avoid fewer moves.")
        self._streams = streams_of(self.vocabulary)
        self._drafter = Drafter(model, self._streams, self.allowed)
        self._weights, self._rng = model.loss_weights, rng
        self._follows_curve = bool(request.load_curve)
        self._themes: dict[int, Array] = {}
        self._ease = 0.0

    def dance(self, parts: Sequence[Part], stretch: Stretch) -> Array:
        """Chooses the parts that have no tokens, and gives the stretch's frames."""
        stale = np.zeros((2, len(self.allowed)), np.float32)
        place = np.zeros(3) if stretch.before is None else stretch.before[-1, Joint.PELVIS] * ALONG_THE_FLOOR
        row: list[Neighbour] = [stretch.before, *parts, stretch.after]
        tokens = []
        for index, part in enumerate(track(parts, "Choreographing")):
            chosen = part.chosen
            if chosen is None:
                asked = self._phrase_request(parts, index, stretch, stale, place)
                chosen = part.tokens = self._choose(part, asked, row[index : index + 3 : 2])
            tokens.append(chosen)
            stale = self._drafter.staled(stale, chosen)
            for slot, token in zip(part.slots, chosen[:, BODY], strict=True):
                place = place + self._streams.travel[slot.counts][token]
                place += homing(place)
        slots = [slot for part in parts for slot in part.slots]
        every = np.concatenate(tokens)
        slowing = self.vocabulary.bpm[every[:, BODY]] / np.array([slot.bpm for slot in slots])
        return danced(leaping_in_time(self._streams.figures(every), slowing), slots, stretch, self._weights)

    def _travel(self, slots: Sequence[Slot], tokens: Indices) -> Array:
        steps = [self._streams.travel[slot.counts][tokens[..., at, BODY]] for at, slot in enumerate(slots)]
        travel: Array = np.sum(steps, axis=0)
        return travel

    def _phrase_request(
        self, parts: Sequence[Part], index: int, stretch: Stretch, stale: Array, place: Array
    ) -> PhraseRequest:
        part, streams, last = parts[index], self._streams, index == len(parts) - 1
        before, after = (
            None if frames is None or not at_edge else moment(frames[nearest], FPS * 60 / part.slots[0].bpm)
            for frames, nearest, at_edge in (
                (stretch.before, [-2, -1], index == 0),
                (stretch.after, [0, 1], last),
            )
        )
        last_two = np.full((2, 2), NONE)
        if index and (earlier := parts[index - 1].chosen) is not None:
            before = streams.ends[parts[index - 1].slots[-1].counts][[BODY, ARMS], earlier[-1]]
            last_two = np.concatenate([last_two, earlier])[-2:]
        if not last and (later := parts[index + 1].chosen) is not None:
            after = streams.starts[[BODY, ARMS], later[0]]
        home, must_arrive = np.zeros(3), False
        if last and stretch.before is not None and stretch.after is not None:
            home, must_arrive = stretch.after[0, Joint.PELVIS] * ALONG_THE_FLOOR, True
        if part.theme not in self._themes:
            self._themes[part.theme] = self._rng.gumbel(size=stale.shape)
        theme = self._themes[part.theme]
        return PhraseRequest(
            part.slots,
            part.energy,
            theme,
            stale,
            before,
            after,
            last_two,
            place,
            home,
            must_arrive,
            part.upright,
        )

    def _choose(self, part: Part, asked: PhraseRequest, neighbours: Sequence[Neighbour]) -> Indices:
        """Eases the dance, from about where the last phrase needed it, until a sketch is within the aim."""
        if np.isinf(part.aim):
            only: Indices = self._drafts(asked, max(0, part.least_ease), 1)[0]
            return only
        least = max(part.least_ease, _LEAST_EASE * self._follows_curve)
        self._ease = first_ease = max(self._ease - _EASE_STEP, least)
        drafts, loads = np.empty((0, len(part.slots), 2), np.intp), np.empty(0)
        while True:
            looping = self._ease > _MOST_EASE
            more = (
                self._loops.draft(asked, part.aim, _CANDIDATES, self._rng)
                if looping
                else self._drafts(asked, self._ease, _CANDIDATES)
            )
            drafts = np.concatenate([drafts, more])
            loads = np.append(loads, self._loads(more, part.slots, *neighbours))
            within = loads[loads <= part.aim]
            if not len(within) and not looping:
                self._ease += _EASE_STEP
            elif self._follows_curve and least < self._ease <= first_ease and loads.max() < part.aim - _NEAR:
                self._ease -= _EASE_STEP
            else:
                break
        part.sketch_load = within[within.argmax() * self._follows_curve] if len(within) else loads.min()
        tokens: Indices = drafts[(loads == part.sketch_load).argmax()]
        return tokens

    @property
    def easiest_load(self) -> float:
        return float(self._loops.loads.min())

    @cached_property
    def _loops(self) -> Loops:
        return Loops(self._streams, self.allowed, self._usual_slots, self._loads)

    def _loads(
        self, drafts: Indices, slots: Sequence[Slot], earlier: Neighbour = None, later: Neighbour = None
    ) -> Array:
        """With the ends of the neighbours that are known, since a change of figure is what is hardest."""
        start, end = slots[0].times[0] - _REACH_SECONDS, slots[-1].times[-1] + _REACH_SECONDS
        if isinstance(earlier, Part) and earlier.chosen is not None:
            slots = [*earlier.slots[-_CONTEXT:], *slots]
            drafts = np.array([np.vstack([earlier.chosen[-_CONTEXT:], draft]) for draft in drafts])
        if isinstance(later, Part) and later.chosen is not None:
            slots = [*slots, *later.slots[:_CONTEXT]]
            drafts = np.array([np.vstack([draft, later.chosen[:_CONTEXT]]) for draft in drafts])
        figures = self._streams.figures(drafts.reshape(-1, 2))
        figures = figures.reshape(*drafts.shape[:2], *figures.shape[1:])
        sketches, zero = sketched(figures, slots, self._weights, SKETCH_FPS), slots[0].times[0]
        before, after = (None if isinstance(other, Part) else other for other in (earlier, later))
        zero -= 0 if before is None else len(before) / FPS
        return sketch_loads(
            between(sketches, before, after, SKETCH_FPS), start - zero, end - zero, self.scorer
        )

    def _drafts(self, asked: PhraseRequest, ease: float, count: int) -> Indices:
        if not asked.must_arrive:
            return self._drafter.draft(asked, ease, count, self._rng)
        drafts = self._drafter.draft(asked, ease, 4 * count, self._rng)
        misses = np.linalg.norm(asked.place + self._travel(asked.slots, drafts) - asked.home, axis=-1)
        nearest: Indices = drafts[misses.argsort()[:count]]
        return nearest
