"""Drawing one phrase's tokens from the predictor, steered by joins, theme, energy, ease and the stage."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motion.choreography.figures import COUNTS, FRAMES_A_COUNT, Indices
from motion.choreography.measures import PAUSE
from motion.choreography.model import NONE, Choreographer, setting
from motion.choreography.streams import ARMS, BODY, STANDING, Streams, gaps
from motion.choreography.timing import Slot
from motion.load.scale import USUAL_BPM
from motion.skeleton import Array

# What each thing weighs, in nats. A pair is for the body and the arms. Chosen on validation routines.
PREDICTION = 0.5
# A metre between one figure's end and the next one's start.
JOIN = np.array([60, 28], np.float32)
# Being unlike the theme's leading figure, and the leading arms' own body being unlike the leading body.
THEME = np.array([36, 44], np.float32)
KINSHIP = 5
# A figure that no other style has.
TYPICAL = 4
# Leading arms that are unlike most, which give a theme its face.
BOLD = 1.5
# Arms that differ from the body's own by up to NEW_ENOUGH metres, and that suit its trunk.
NEW_ARMS, NEW_ENOUGH, SAME_PIECE, MISFIT = 90, 0.6, 8, 7
# The leading choreography in a phrase's second half.
CHANGE = np.array([14, 16], np.float32)
# A figure, a choreography and a side of the body that the last phrase had.
STALE, STALE_PIECE, SAME_SIDE = 3.2, 10, 10
# Vigour: a pair at the song's usual energy, and for each unit of energy more.
VERVE, ENERGY = np.array([0.55, -0.2], np.float32), 2.5
# Dancers go smaller to faster music: the vigour given up as the tempo doubles.
HURRY = 1.2
# Slowing down on the beats.
ACCENT = 1.5
# Another tempo than the recorded one, a jolt, and standing for more than _MOSTLY of a figure.
TEMPO, JOLT, FREEZING = 1, 0.08, 10
# A square metre: from the centre, beyond a metre from it, and from where the phrase must end.
STAGE, OFF_STAGE, ARRIVAL = 0.3, 15, 40
# A figure of free dance leads a theme this much less often than one of a basic move.
FREE_DANCE = 0.75
# Leading a theme with floor work.
NO_LEAD = 8
_MOSTLY = 0.8
# A join that is nearer than this many metres is closed unseen.
_SEAMLESS = 0.05
# A pose this near to standing is upright.
_UPRIGHT = 0.2
# Metres a second squared. What is sharper is a fault of the capture, or too fast for the tempo.
_SHARPEST = 280
_NEVER = 1e4
_HALFWAY = 2
_FADING = 0.7
# Lower exponents would make numbers that the processor is slow with.
_FLOOR = -35


@dataclass(frozen=True, eq=False)
class PhraseRequest:
    """What a phrase must fit.

    `before` and `after` are the moments to be joined, and `last_two` is (2, 2): the tokens just danced.
    `theme` is (2, tokens), a random liking from which the leading figure of each stream is drawn. `stale`
    is how much of each token was seen lately. The dancer starts at `place` and is drawn to `home`.
    """

    slots: Sequence[Slot]
    energy: Array
    theme: Array
    stale: Array
    before: Array | None
    after: Array | None
    last_two: Indices
    place: Array
    home: Array
    # The end must be at `home`, because what follows is fixed there.
    must_arrive: bool = False
    # Unknown figures may come before or after, so that end is danced upright and to the front.
    upright: tuple[bool, bool] = (False, False)


class Drafter:
    def __init__(self, model: Choreographer, streams: Streams, allowed: NDArray[np.bool_]) -> None:
        self._model, self._streams, self._vocabulary = model, streams, streams.vocabulary
        self._unwanted = np.where(allowed, -TYPICAL * self._vocabulary.typical, _NEVER).astype(np.float32)
        shown = self._vocabulary.shown
        self._advanced = shown[:, -1] / shown.sum(axis=1).clip(1)
        self._usual = np.log((shown.sum(axis=1) - FREE_DANCE * shown[:, -1]).clip(0.1))
        # Floor work out of a free dance is a moment's effect, and no theme.
        self._usual -= NO_LEAD * streams.on_hands * self._advanced
        self._striking = BOLD * streams.unlikeness[ARMS].mean(axis=1)
        on_beats = streams.speeds[:, [0, FRAMES_A_COUNT - 1, FRAMES_A_COUNT, -1]].mean(axis=1)
        self._unwanted += ACCENT * (on_beats / (streams.speeds.mean(axis=1) + 1e-3) - 1)
        pace = np.log(streams.pace + 0.05)
        self._vigour = (pace - pace[:, allowed].mean(axis=1, keepdims=True)) / 0.4
        # Below some vigour, calmer is only stiller.
        self._hardness = self._vigour.clip(-0.5) + 1.5 * self._advanced
        self._joins = {counts: join_costs(gap) for counts, gap in streams.joins.items()}
        self._chances = {counts: np.exp((-cost).clip(_FLOOR)) for counts, cost in self._joins.items()}

    def draft(self, asked: PhraseRequest, ease: float, count: int, rng: np.random.Generator) -> Indices:
        """(count, slots, 2) tokens. `ease` above 0 favours calm, basic and repeated figures."""
        streams, pieces = self._streams, self._vocabulary.pieces
        hurry = np.log2([slot.bpm / USUAL_BPM for slot in asked.slots])
        verve = VERVE + (ENERGY * (asked.energy - 0.5) - HURRY * hurry)[:, None]
        lively = verve[..., None] * self._vigour - ease * self._hardness
        wanted = lively - self._unsuited(asked.slots)[:, None] - self._unwanted
        liking = asked.theme + self._usual + wanted.mean(axis=0)
        liking[ARMS] += self._striking
        lead = liking[BODY].argmax()
        # The leading arms come from a body that moved like the leading one.
        leads = [lead, (liking[ARMS] - KINSHIP * streams.unlikeness[BODY, lead]).argmax()]
        # Variety is hard, so easy dance does without some, and hard dance strays from its theme.
        variety, loyalty = 1 / (1 + max(ease, 0) ** 2), 1 / (1 - min(ease, 0))
        wanted -= loyalty * THEME[:, None] * streams.unlikeness[[BODY, ARMS], leads] + variety * asked.stale
        # The second half of a phrase answers the first with kindred figures of another choreography.
        wanted[_HALFWAY:] -= variety * CHANGE[:, None] * (pieces[leads, None] == pieces)
        body = self._paths(BODY, wanted[None, :, BODY], asked, leads[BODY], ease, count, rng)
        # Arms from another choreography than the legs' make the phrase new. An easy one may keep its own.
        unsuited = MISFIT * streams.misfit[body] + _NEVER * streams.on_hands
        unsuited += variety * SAME_PIECE * (pieces[body][..., None] == pieces)
        unsuited -= variety * NEW_ARMS * streams.arm_gaps[body].clip(max=NEW_ENOUGH)
        own = body[..., None] == np.arange(len(pieces))
        unsuited = np.where(streams.on_hands[body][..., None], np.where(own, 0, _NEVER), unsuited)
        arms = self._paths(ARMS, wanted[:, ARMS] - unsuited, asked, leads[ARMS], ease, count, rng)
        return np.stack([body, arms], axis=-1)

    def staled(self, stale: Array, tokens: Indices) -> Array:
        """After a phrase, its figures are less wanted for a while, and so is its side of the body."""
        stale, pieces = _FADING * stale, self._vocabulary.pieces
        for stream, own in enumerate(tokens.T):
            stale[stream, [*own, *self._vocabulary.mirrors[own]]] += STALE
            stale[stream] += STALE_PIECE * (pieces[own, None] == pieces).mean(axis=0)
            stale[stream] += SAME_SIDE * np.tanh(self._streams.same_side[stream, own].mean(axis=0))
        return stale

    def _unsuited(self, slots: Sequence[Slot]) -> Array:
        """(slots, tokens). At the wrong tempo a jump floats or is rushed, and a slow figure freezes."""
        bpm = np.array([slot.bpm for slot in slots], np.float32)[:, None]
        strain = np.log(bpm / self._vocabulary.bpm) ** 2 * (1 + 20 * self._streams.flight)
        still = (self._streams.speeds * bpm.mean() / 60 < PAUSE).mean(axis=1)
        jolts = (self._streams.jolt * (bpm / 60) ** 2 - _SHARPEST).clip(0)
        costs: Array = TEMPO * strain + JOLT * jolts + FREEZING * (still - _MOSTLY).clip(0)
        return costs

    def _paths(
        self,
        stream: int,
        wanted: Array,
        asked: PhraseRequest,
        lead: int,
        ease: float,
        count: int,
        rng: np.random.Generator,
    ) -> Indices:
        """(count, slots) tokens of one stream. `wanted` is (count or 1, slots, tokens)."""
        scores = self._looking_ahead(stream, wanted, asked)
        paths = np.tile(asked.last_two[:, stream], (count, 1))
        place, everyone = np.tile(asked.place - asked.home, (count, 1)), np.arange(count)
        for index, slot in enumerate(asked.slots):
            known = setting(self._vocabulary.style, index, self._advanced[lead].round(), slot.bpm)
            logits = (
                PREDICTION * self._model.logits(self._vocabulary, paths[:, -2:], known) + scores[:, index]
            )
            if index:
                logits -= self._joins[asked.slots[index - 1].counts][stream, paths[:, -1]]
            for again in (paths[:, -2], self._vocabulary.mirrors[paths[:, -2]], paths[:, -1]):
                logits[everyone, again] += 1.5 * ease * (paths[:, -2] != NONE)
            travel = self._streams.travel[slot.counts]
            if stream == BODY:
                pull = ARRIVAL / (len(asked.slots) - index) ** 2 if asked.must_arrive else STAGE
                away = gaps(place, -travel)
                logits -= pull * away**2 + OFF_STAGE * (away - 1).clip(0) ** 2
            chosen = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
            paths, place = np.column_stack([paths, chosen]), place + travel[chosen]
        return paths[:, 2:]

    def _looking_ahead(self, stream: int, wanted: Array, asked: PhraseRequest) -> Array:
        """Adds to each token the worth of all that can follow it, so that no path ends in a bad join."""
        scores = wanted.astype(np.float32)
        starting, ending = end_costs(self._streams, asked)[:, stream]
        scores[:, 0] -= starting
        scores[:, -1] -= ending
        if asked.after is None:
            scores[:, -1] += self._worth(stream, COUNTS, wanted[:, -1])
        for index in reversed(range(len(asked.slots) - 1)):
            scores[:, index] += self._worth(stream, asked.slots[index].counts, scores[:, index + 1])
        return scores

    def _worth(self, stream: int, counts: int, following: Array) -> Array:
        relative = (following - following.max(axis=1, keepdims=True)).clip(_FLOOR).astype(np.float32)
        worth: Array = np.log(np.exp(relative) @ self._chances[counts][stream].T)
        return worth


def end_costs(streams: Streams, asked: PhraseRequest) -> Array:
    """What each token costs as the phrase's first and as its last: (2 ends, 2 streams, tokens)."""
    costs = np.zeros((2, *asked.stale.shape), np.float32)
    ends = ((asked.before, streams.starts), (asked.after, streams.ends[asked.slots[-1].counts]))
    for cost, (neighbour, moments), upright in zip(costs, ends, asked.upright, strict=True):
        if neighbour is not None:
            cost += join_costs(gaps(neighbour[:, None], moments))[:, 0]
        if upright:
            cost[BODY] += JOIN[BODY] * (gaps(STANDING[:1], moments[BODY])[0] - _UPRIGHT).clip(0)
    return costs


def join_costs(distances: Array) -> Array:
    """For distances (2, m, n) between moments."""
    costs: Array = JOIN[:, None, None] * (distances - _SEAMLESS).clip(0)
    return costs
