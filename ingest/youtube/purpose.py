"""Tell a lesson from a performance by the words that people use for each."""

import re
from collections.abc import Sequence
from enum import StrEnum

from ingest.youtube.description import OPENING_LINES, Line, Place
from kg.names import fold


class Purpose(StrEnum):
    LESSON = "lesson"
    PERFORMANCE = "performance"


def _any_of(words: str) -> re.Pattern[str]:
    """A pattern for folded text. An underscore stands for a space."""
    return re.compile(rf"\b(?:{'|'.join(words.split()).replace('_', ' ')})\b")


_LESSON = _any_of(r"""
    tutorials? tuto lessons? (?<!world_)(?<!first_)(?:master)?class(?:es)? workshops? seminars? lectures?
    how_to learn(?:ing)? teach(?:es|ing)? taught instruction(?:s|al)? techniques? drills? exercises?
    practi[cs]e training warm_?ups? explain(?:s|ed)? breakdown step_by_step tips basics beginners? syllabus
    (?:mans?|mens|ladys?|ladies|leaders?|followers?|basic)_(?:steps?|part|footwork)
    clases?_de clases leccion(?:es)? tecnicas? aprend\w+ como_(?:bailar|hacer|dancar) aulas? lezion[ei]
    cours lecons? apprendre lernen unterricht tanzkurs lekcj[ae] warsztaty урок\w* обучение
""")
_PERFORMANCE = _any_of(r"""
    perform(?:s|ed|ing|ances?)? competitions? championships? (?:semi|quarter)?_?finals? festival\w* gala
    showcase show_?dance exhibitions? improvis\w+ recital concert battles? cypher flash_?mob
    (?:music|official)_video dance_cover world_cup grand_slam blackpool mundial campeonato marathon
    encuentro bailan? exhibicion esibizione ballano dansent tanzen pokaz выступление
""")
_A_SHOW = _any_of(r"(?:the|a|this|first|second|last|their)_(?:\w+_)?show(?!_(?:you|how))")
# In a title that says no more: a show, a year, or "2/4" for the second dance of four.
_HINTS_AT_PERFORMANCE = _any_of(r"show live (?:19|20)\d\d \d_\d$")
_OF_THIS_VIDEO = _any_of(
    r"(?:this|todays)_(?:\w+_)?(?:video|lesson|class|tutorial) ^learn ^instruction ^how_to you_will youll"
)
_TEACHING = _any_of(r"""
    learn\w* teach\w* taught cover(?:s|ed|ing)? explain\w* demonstrat\w+ shows? breaks?_down breaking_down
    how_to routine figures? steps combination includ\w+ about summary focus\w* work(?:ing)?_on practi[cs]\w+
""")
_LEVEL = _any_of("pre_bronze newcomer beginners? bronze silver gold intermediate advanced")


def purpose_of(lines: Sequence[Line]) -> Purpose | None:
    """None where nothing tells. The title is believed before the description."""
    title = fold(lines[0].text)
    if _LESSON.search(title):
        return Purpose.LESSON
    if _PERFORMANCE.search(title):
        return Purpose.PERFORMANCE
    opening = [fold(line.text) for line in lines[1:] if line.place is not Place.CHAPTER][:OPENING_LINES]
    for text in opening:
        # After the first line, a word of teaching is more often about the dancers than about the video.
        lesson = _LESSON.search(text) if text is opening[0] or _OF_THIS_VIDEO.search(text) else None
        performance = _PERFORMANCE.search(text) or _A_SHOW.search(text)
        if lesson or performance:
            first = min(filter(None, (lesson, performance)), key=lambda sign: sign.start())
            return Purpose.LESSON if first is lesson else Purpose.PERFORMANCE
    return Purpose.PERFORMANCE if _HINTS_AT_PERFORMANCE.search(title) else None


def titled_as_performance(title: str) -> bool:
    return bool(_PERFORMANCE.search(fold(title)))


def speaks_of_teaching(sentence: str) -> bool:
    return bool(_TEACHING.search(fold(sentence)))


def level_in(title: str) -> str | None:
    """The level that a lesson's title gives, if it gives just one."""
    levels = {level.removesuffix("s") for level in _LEVEL.findall(fold(title))}
    return levels.pop().title() if len(levels) == 1 else None
