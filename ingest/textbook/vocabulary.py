"""The general words of writing on dance. None is taken from the graph, so they serve an empty one too."""

import re

from kg.names import fold


def _listed(words: str) -> str:
    return f"(?:{'|'.join(word.replace('_', ' ') for word in words.split())})"


# What a definition says that a move is, and what the name of one may end in.
MOVE_NOUN = _listed(
    """step movement move figure turn spin jump leap hop kick slide glide pose posture walk run bend tap
    brush beat roll swing rise pivot stretch lift dip freeze drop circle rotation action motion combination
    variation strike stamp spring chain twist wave shuffle isolation break stand"""
)
BODY_WORD = re.compile(
    r"\b"
    + _listed(
        """foot feet legs? knees? heels? toes? ankles? hips? arms? hands? shoulders? elbows? wrists? weight
        torso chest spine floor partners? couples? lady ladies gentlem[ae]n leader follower left right
        forwards? backwards? side\\w* counts? air"""
    )
    + r"\b",
    re.IGNORECASE,
)
_ACTIONS = _listed(
    """step slide glide hop jump leap spring turn bend rise raise lift lower swing kick brush tap stamp point
    cross close bring place put stand start begin transfer shift walk rock roll circle pivot extend stretch
    strike drop push pull draw take face join form lean twist spin sweep advance lead move repeat hold"""
)
ACTION_WORD = re.compile(rf"\b{_ACTIONS}(?:s|es|ing)?\b", re.IGNORECASE)
# Names of moves that mean the move only where the print marks them.
PLAIN_ACTION = re.compile(
    rf"(?:{_ACTIONS}|{MOVE_NOUN}|balance|reverse|basic|square|eight|link|cut|change|position)s?",
    re.IGNORECASE,
)

# Who dances a call of a set dance is no part of its name.
CALLED_DANCERS = re.compile(
    r"(?:all|(?:head|side|top|first|second|two|four) (?:couples?|ladies|gentlemen|men)) "
    r"(?!to |and |forward$|$)",
    re.IGNORECASE,
)
_DIRECTION = re.compile(_listed("left right forward back backward side to the and again half in out up down"))

_ORDINAL = _listed(
    "first second third fourth fifth sixth seventh eighth ninth tenth last next concluding final"
)
_NUMBER = r"(?:\d+|[ivx]+|[a-h]|one|two|three|four|five|six|seven|eight)"
_PART = _listed(
    "step part figure bar measure count beat movement exercise half section fig example variation"
)
FAULT_LABEL = (
    r"(?:(?:common|typical|frequent|usual) )?(?:faults?|mistakes?|errors?|problems|pitfalls)(?: to avoid)?"
)
# These head a part of what is said about a move, and are never the name of one. All match folded text.
LABEL = re.compile(
    rf"(?:the )?(?:{_ORDINAL} {_PART}s?(?: \d+ \w+)?|{_PART}s? {_NUMBER}(?: (?:and |to )?{_NUMBER})*|{FAULT_LABEL}|"
    + _listed(
        """(?:teaching_|safety_)?(?:notes?|tips?|cues?|points) timing counts? rhythm tempo level description
        definition execution footwork preparation position finale coda measures bars prerequisites? requires
        skills?(?:_needed|_required)? precedes? preceded_by follows? followed_by leads_(?:in)?to see_also
        how_to(?:_\\w+)?(?:_it)? instructions method variations? (?:leader|follower|man|lady|woman|gentleman)s?
        (?:leader|follower|man|lady|woman|gentleman)s_(?:steps|part|footwork) examples? warning caution fix
        corrections? drills? practice purpose also_called pronunciation translation alignment
        (?:start|end|finish)(?:ing)?(?:_position)? and slow quick left right repeat remember important
        miscellaneous term name pas temps step figure move meaning before_you_(?:start|begin) watch_(?:out_)?for"""
    )
    + ")"
)
# A heading or term that ends in one of these names a subject, or a group of moves.
TOPIC = re.compile(
    r"(?:.* )?"
    + _listed(
        """introduction preface foreword conclusion summary appendix glossary terms terminology vocabulary
        history origins? etiquette music techniques? method basics fundamentals principles overview steps
        figures moves movements positions dances dancing exercises routines? combinations? lessons? class(?:es)?
        training warm_?up cool_?down safety shoes costumes? posture frame hold holds teaching
        theme embellishments? jumps turns kicks leaps barre cent(?:re|er) work feet hands arms partners
        dancers? directions? connection musicality styling sounds"""
    )
    + r"|(?:of|on) .*|.*\b(?:how|why|what|when|who|you|your|our|we|is|are|about|chapter|for|called)\b.*"
)
# The entries or subsections under such a heading are likely to be moves.
MOVE_LIST = re.compile(
    r"\b(?:steps|figures|moves|movements|glossary|terms|vocabulary|dictionary|jumps|turns)\b"
)

# Styles that a heading may name although the graph lacks them.
DANCES = (
    *[
        "Bachata",
        "Balboa",
        "Ballet",
        "Beguine",
        "Bharatanatyam",
        "Bolero",
        "Cakewalk",
        "Cancan",
        "Charleston",
        "Cotillion",
        "Cumbia",
        "Czardas",
        "Fandango",
        "Flamenco",
        "Forró",
        "Foxtrot",
        "Galop",
        "Gavotte",
        "Hornpipe",
        "Hula",
        "Hustle",
        "Jig",
        "Jitterbug",
        "Jive",
        "Kathak",
        "Kathakali",
        "Kizomba",
        "Krump",
        "Lancers",
        "Mambo",
        "Maxixe",
        "Mazurka",
        "Merengue",
        "Milonga",
        "Minuet",
        "Odissi",
        "One-Step",
        "Pavane",
        "Polka",
        "Polonaise",
        "Quadrille",
        "Quickstep",
        "Redowa",
        "Reel",
        "Rumba",
        "Salsa",
        "Samba",
        "Schottische",
        "Sevillanas",
        "Tango",
        "Tarantella",
        "Two-Step",
        "Breaking",
        "Popping",
        "Locking",
        "Waacking",
        "Waltz",
        "Zouk",
        "Boston",
        "Tap",
        "Jazz",
        "Contemporary",
        "Ballroom",
    ],
    *("Argentine Tango", "Cha Cha", "East Coast Swing", "Hip-hop", "Lindy Hop", "Paso Doble", "Turkey Trot"),
    *("Viennese Waltz", "West Coast Swing"),
)
# These name a style only before "dance" or "dancing".
KINDS_OF_DANCE = tuple(
    [
        "Acrobatic",
        "African",
        "Belly",
        "Blues",
        "Character",
        "Clog",
        "Contra",
        "Country",
        "Folk",
        "Greek",
        "Highland",
        "Hungarian",
        "Indian",
        "Irish",
        "Italian",
        "Latin",
        "Line",
        "Modern",
        "Morris",
        "Round",
        "Russian",
        "Scottish",
        "Spanish",
        "Square",
        "Swing",
    ]
)


def is_vague(name: str) -> bool:
    """Whether it could be any style's move, or just an instruction: "left turn", "side step"."""
    return all(PLAIN_ACTION.fullmatch(word) or _DIRECTION.fullmatch(word) for word in fold(name).split())
