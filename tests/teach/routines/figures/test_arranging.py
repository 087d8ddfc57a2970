import random
from itertools import pairwise

import pytest

from kg.levels import level_rank
from motion.choreography.request import UnmetRequestError
from motion.music.song import Section, Song
from teach.library.rhythms import Rhythm
from teach.routines.figures.arranging import Arranger, Limits
from teach.routines.figures.chaining import Chains, Gap
from teach.routines.figures.repertoire import Figure, Repertoire
from teach.routines.figures.timing import counts_in_a_routine, span_of

LEVELS = ("Newcomer", "Bronze", "Silver", "Gold")


@pytest.mark.parametrize(
    ("timing", "metre", "slow", "first_beat", "counts"),
    [
        ("123 123", 3, 2, 1, 6),
        ("1 2& 3", 3, 2, 1, 3),
        ("123 or 123 456", 3, 2, 1, 3),
        ("12&3 for the follower", 3, 2, 1, 3),
        ("SQQ SSS", 4, 2, 1, 10),
        ("Slow, quick, quick", 4, 2, 1, 4),
        ("QQ QaQ QaQ", 4, 2, 1, 6),
        ("12 3a4 5a6", 4, 2, 1, 6),
        ("123 567", 4, 2, 1, 8),
        ("SQQ", 2, 1, 1, 2),
        ("1a2a1a2", 2, 1, 1, 4),
        ("234&1 234&1", 4, 2, 2, 8),
        ("2 3 4", 4, 2, 2, 4),
        ("4&1 2&3 4&1", 4, 2, 2, 4),
        ("4 counts down, 4 up", 4, 2, 1, 8),
        ("2 bars", 3, 2, 1, 6),
        ("ta ka dhi mi", 4, 2, 1, 4),
        ("", 3, 2, 1, 3),
    ],
)
def test_a_timing_gives_a_length(timing, metre, slow, first_beat, counts):
    assert counts_in_a_routine(span_of(timing, metre, slow), metre, first_beat) == counts


def random_case(seed):
    chance = random.Random(seed)
    timings = ("SQQ", "SQQS", "QQ", "SQQ SQQ", "")
    figures = {
        f"f{n}": Figure(
            f"f{n}", f"Figure {n}", chance.choice(LEVELS), chance.choice(timings), "", chance.random() < 0.1
        )
        for n in range(chance.randint(2, 12))
    }
    followers = {f: [g for g in figures if chance.random() < 0.45] for f in figures}
    song = Song.on_grid(120, chance.uniform(6, 50))
    phrases = -(-song.counts // 8)
    limits = Limits(
        chance.choice((None, None, *LEVELS[1:])),
        chance.choice(((), tuple(chance.uniform(55, 90) for _ in range(phrases)))),
        tuple(chance.sample(sorted(figures), chance.choice((0, 0, 1, 2)))),
        tuple(chance.sample(sorted(figures), chance.choice((0, 1)))),
    )
    return (
        Repertoire("Test", Rhythm(4), figures, followers, followers),
        song,
        {f: chance.uniform(20, 75) for f in figures},
        limits,
    )


def check(routine, repertoire, song, loads, limits):
    assert (
        routine[0].start == 0
        and routine[-1].end % 4 == 0
        and song.counts - 16 < routine[-1].end <= song.counts
    )
    for one, other in pairwise(routine):
        assert other.figure in repertoire.own[one.figure] and one.end == other.start
    danced = {placed.figure for placed in routine}
    assert danced >= set(limits.include) and danced.isdisjoint(limits.avoid)
    for placed in routine:
        figure = repertoire.figures[placed.figure]
        assert not limits.level or level_rank(figure.level) <= level_rank(limits.level)
        assert not figure.supervised or figure.id in limits.include
        assert not limits.ceilings or all(
            loads[figure.id] <= limits.ceilings[count // 8] for count in range(placed.start, placed.end)
        )


def test_no_routine_or_redone_phrase_breaks_a_limit():
    made = redone = 0
    for seed in range(300):
        case = random_case(seed)
        arranger = Arranger(*case)
        try:
            routine = arranger.arrange(seed)
            made += 1
            check(routine, *case)
            assert routine == arranger.arrange(seed)
            again = arranger.redo(routine, 8, 16, seed)
        except UnmetRequestError as error:
            assert error.cause and error.fix
            continue
        redone += 1
        check(again, *case)
        assert again != routine and all(
            placed in again for placed in routine if placed.end <= 8 or placed.start >= 16
        )
    assert made > 100 and redone > 50


def test_a_chain_is_found_whenever_one_exists():
    def by_search(gap, count, last, seen):
        if count >= gap.end:
            return count == gap.end and seen >= set(gap.include)
        return any(
            by_search(gap, count + gap.counts[f], f, seen | {f})
            for f in (gap.followers[last] if last else gap.counts)
        )

    outcomes = set()
    for seed in range(300):
        chance = random.Random(seed)
        counts = {f: chance.randint(2, 5) for f in "abcde"}
        followers = {f: chance.sample("abcde", chance.randint(0, 3)) for f in counts}
        gap = Gap(
            0,
            chance.randint(3, 16),
            counts,
            followers,
            lambda *_: True,
            chance.sample("abcde", chance.randint(0, 3)),
        )
        outcomes.add(exists := Chains(gap).exist())
        assert exists == by_search(gap, 0, None, set())
    assert outcomes == {True, False}


FIGURES = {
    name: Figure(name, name, level, "SQQ")
    for name, level in (("Walk", "Newcomer"), ("Chassé", "Bronze"), ("Spin", "Gold"), ("Bow", "Newcomer"))
}
FOLLOWERS = {"Walk": ["Chassé", "Spin"], "Chassé": ["Walk", "Chassé"], "Spin": ["Walk", "Spin"], "Bow": []}
LOADS = {"Walk": 30, "Chassé": 44.2, "Spin": 70, "Bow": 10}


@pytest.mark.parametrize(
    ("limits", "words"),
    [
        (Limits("Newcomer"), "within the level Newcomer"),
        (Limits("Bronze", avoid=("Chassé",)), "without Chassé"),
        (Limits(ceilings=(40,) * 8), "ceiling of 40. The lowest ceiling that allows one is 45"),
        (Limits("Bronze", include=("Spin",)), "Spin is to be included, but it is Gold"),
        (Limits(include=("Bow",)), "includes Bow"),
    ],
)
def test_an_impossible_request_names_its_constraint(limits, words):
    with pytest.raises(UnmetRequestError, match=words):
        Arranger(
            Repertoire("Test", Rhythm(4), FIGURES, FOLLOWERS, FOLLOWERS), Song.on_grid(120, 32), LOADS, limits
        ).arrange(0)


def test_a_section_that_returns_is_danced_again():
    song = Song(
        **vars(Song.on_grid(120, 48))
        | {"sections": (Section(0, 32, "A"), Section(32, 64, "B"), Section(64, 96, "A"))}
    )
    anything = {figure: list(FIGURES) for figure in FIGURES}
    for repeat in (True, False):
        routine = Arranger(
            Repertoire("Test", Rhythm(4), FIGURES, anything, anything), song, LOADS, Limits(repeat=repeat)
        ).arrange(1)
        assert ([p.figure for p in routine[:8]] == [p.figure for p in routine[16:]]) == repeat
