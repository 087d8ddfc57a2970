"""What Wikipedia's titles and first sentences say a thing is. DBpedia has no class for dances or moves."""

import re
from enum import Enum, auto
from urllib.parse import unquote

from ingest.dbpedia.triples import CATEGORY, RESOURCE
from kg.names import fold


class Kind(Enum):
    MOVE = auto()
    STYLE = auto()
    WORK = auto()
    PERSON = auto()
    SKILL = auto()
    # A category that mixes things, such as "Ballet" or "Ballet terminology".
    MIXED = auto()
    # A film, a song, a company: near dance, and nothing that the graph holds.
    OTHER = auto()


def _nouns(**words: str) -> dict[str, Kind]:
    return {word: Kind[kind] for kind, listed in words.items() for word in listed.split()}


DANCE_WORD = re.compile(r"danc|ballet|ballerin|choreograph", re.I)
_CATEGORY_NOUNS = _nouns(
    MOVE="moves steps figures positions technique techniques",
    STYLE="dances styles genres",
    WORK="ballets works",
    PERSON="dancers breakdancers choreographers ballerinas masters teachers",
    MIXED="dance dancing breakdance breakdancing ballet terminology",
)
_ARTICLE_NOUNS = _nouns(
    MOVE="move moves movement movements step steps figure figures pose position positions jump leap turn "
    "spin lift pattern bend bending kick freeze",
    STYLE="dance dances dancing",
    WORK="ballet",
    PERSON="dancer breakdancer danseur ballerina choreographer",
    SKILL="skill ability technique",
    OTHER="film movie documentary song single album band music musical opera novel book magazine series show "
    "game episode character company troupe crew school academy organization organisation association "
    "federation competition championship festival award event venue theatre hall club studio singer actor "
    "actress rapper musician composer politician writer instrument shoe shoes costume skirt garment method "
    "notation rank handrail city town village",
)
_PREPOSITION = re.compile(r" (?:by|of|in|from|to|for|about|with|at|on) ")
_CLAUSE = re.compile(
    r" (?:by|of|in|from|to|for|about|with|at|on|as|also|out|into|during|throughout|among|that|which|who|"
    r"where|when|whose|known|found|written|originat\w+|consisting|involving|native|"
    r"popular(?= (?:in|with|at) ))\b"
)
# What is left of "…, widely performed in".
_PARTICIPLE = re.compile(r"(?: (?:first|most|best|often|\w{3,}ly|\w{2,}ed))+$")
_SORT_OF = re.compile(r"\b(?:type|form|style|genre|kind|family|group|variant|variety|one)s? of ")
_SORT = re.compile(r" (?:styles?|forms?|genres?|craze|tradition|term)$")
_MUSIC = re.compile(r"(?:electronic|hard) dance|music(?:al)?(?: and dance)? movement")
_VERB = re.compile(r" (?:is|are|was|were|refers to) ")
_ASIDE = re.compile(r"\s*\([^()]*\)")
_SENTENCE_END = re.compile(r"(?<=[a-z)]{2}\.)\s+(?=[A-Z])")
_NOT_A_THING = re.compile(
    r"(?:lists?|glossary|outline|index|timeline|history) of |dance (?:in|of|and) "
    r"|(?:.* )?(?:glossary|terminology|disambiguation)$"
    r"|(?:.* )?(?:dance|ballet) (?:moves|steps|figures|technique|styles)$|dance(?: move| step| style)?$"
)
_OFF_TOPIC = re.compile(r"\b(?:fictional|wikipedia|stubs?|lists?|ice|erotic|films?|television|games?)\b")
# Words that stand where a style's name would, and name none.
_NO_STYLE = {"", "partner", "social", "solo", "basic", "move", "step", "figure", "position", "technique"}
_STYLE_PADDING = re.compile(r"\b(?:dances?|dancing|styles?|moves?|steps?|figures?|positions?|techniques?)\b")


def title_of(iri: str) -> str:
    return unquote(iri.removeprefix(CATEGORY).removeprefix(RESOURCE)).replace("_", " ")


def split_title(title: str) -> tuple[str, str]:
    """The name and Wikipedia's disambiguator: "Jive (dance)" gives "Jive" and "dance"."""
    name, bracket, qualifier = title.rpartition(" (")
    return (name, qualifier[:-1]) if bracket and title.endswith(")") else (title, "")


def is_about_many(title: str) -> bool:
    """A list, a glossary or a survey."""
    return bool(_NOT_A_THING.match(fold(title)))


def category_kind(title: str) -> Kind | None:
    """What a category holds, by its head noun. None where the name does not tell."""
    name = fold(split_title(title)[0])
    if _OFF_TOPIC.search(name):
        return Kind.OTHER
    return _CATEGORY_NOUNS.get(_PREPOSITION.split(name)[0].rpartition(" ")[2])


def category_subject(title: str) -> str:
    """The words before the head noun: "Waltz" of "Waltz dance moves"."""
    phrase = _PREPOSITION.split(split_title(title)[0])[0]
    head = phrase.rpartition(" ")[2].lower()
    named_by_head = head not in _CATEGORY_NOUNS or head.startswith(("ballet", "breakdanc"))
    subject = phrase if named_by_head else phrase.rpartition(" ")[0]
    return re.sub(r"(?i)(?:^| )dance$|(?<=ballet)s$", "", subject)


def category_place(title: str) -> str | None:
    """India, for "Dances of India"."""
    match = re.fullmatch(r"(?i:.*dances (?:of|from|in)|dance in) (?:the )?([A-Z].*)", title)
    not_a_place = r"(?i)\b(?:ages|period|era|century|peoples?|renaissance|by|\w+ism|\w+ity)\b"
    return split_title(match[1])[0] if match and not re.search(not_a_place, match[1]) else None


def style_key(name: str) -> str:
    """Equal for "Tap", "Tap dance" and "tap dancing". Empty for words that name no style."""
    key = " ".join(_STYLE_PADDING.sub("", fold(name)).split())
    return "" if key in _NO_STYLE else key


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(" ".join(text.split()))


def defined_kinds(description: str) -> list[Kind]:
    """What a description calls its subject: "X is a Cuban music genre and dance from…" gives two kinds."""
    sentence = sentences(_ASIDE.sub("", _ASIDE.sub("", description[:1000])))[0].lower()
    phrase, sorts = _SORT_OF.subn("", _MUSIC.sub("music", _VERB.split(sentence, maxsplit=1)[-1]))
    kinds = []
    for part in re.split(r",| and | or ", _CLAUSE.split(phrase, maxsplit=1)[0]):
        words, sort = _SORT.subn("", _PARTICIPLE.sub("", fold(part)))
        kind = _ARTICLE_NOUNS.get(words.rpartition(" ")[2])
        if kind is Kind.WORK and (sorts or sort):
            kind = Kind.STYLE
        kinds += [kind] if kind else []
    return kinds
