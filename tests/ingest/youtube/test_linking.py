import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.youtube.description import without_markup
from ingest.youtube.linking import Linker
from ingest.youtube.video import Cue, Video
from kg.names import slug
from kg.ontology import MOVE, SKILL, STYLE
from kg.read.catalogue import Catalogue, Entry

FIGURES = {
    "Waltz": "Natural Turn; Reverse Turn; Natural Spin Turn; Whisk; Wing; Chassé from Promenade Position",
    "Quickstep": "Natural Turn; Rumba Cross; Quarter Turn to Right; Back Lock; Natural Turn and Back Lock",
    "Rumba": "New York LSP; New York RSP; Cuban Rock; Fan; Open Hip Twist; Closed Hip Twist; Spot or Switch Turn (Lady to R)",
    "Tango": "Walk; Progressive Link",
    "Argentine Tango": "Boleo; Forward Ocho; Back Ocho; Floreo",
    "Lock": "Scooby Doo",
    "Ballet": "Plié; Balancé",
}
PARENTS = dict.fromkeys(("Waltz", "Quickstep", "Rumba", "Tango"), ("Ballroom",))
LINKER = Linker(
    Catalogue(
        [Entry(style, STYLE, style, style_ids=PARENTS.get(style, ())) for style in (*FIGURES, "Ballroom")]
        + [Entry(slug(name), SKILL, name) for name in ("Balance", "Rise and fall")]
        + [
            Entry(f"{slug(style)}/{slug(name)}", MOVE, name, style_ids=(style,))
            for style, names in FIGURES.items()
            for name in names.split("; ")
        ]
    )
)


def shown(findings):
    """Ids, with "?" before a doubtful one and "@" before a start."""
    return {
        ("?" if each.doubt else "")
        + each.entry.id
        + ("" if each.start_seconds is None else f"@{each.start_seconds}")
        for each in findings
    }


def links(title, description="", **known):
    return shown(LINKER.read(Video("Video000001", title, without_markup(description), **known)).findings)


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("QUICKSTEP natural turns", "quickstep/natural-turn"),
        ("Waltz Whisk & Quickstep Natural Turn", "waltz/whisk quickstep/natural-turn"),
        ("Waltz and Quickstep: Natural Turn", "waltz/natural-turn quickstep/natural-turn"),
        ("Waltz: Natural and Reverse Turns", "waltz/natural-turn waltz/reverse-turn"),
        ("Waltz Spin Turn, chasse from PP", "waltz/natural-spin-turn waltz/chasse-from-promenade-position"),
        ("Waltz Natrual Turn", "waltz/natural-turn"),
        ("Rumba New Yorks", "rumba/new-york-lsp rumba/new-york-rsp"),
        ("Rumba New York LSP and RSP", "rumba/new-york-lsp rumba/new-york-rsp"),
        (
            "Quickstep: Natural Turn, Back Lock",
            "quickstep/natural-turn quickstep/back-lock quickstep/natural-turn-and-back-lock",
        ),
        ("Rumba Cuban Rock", "rumba/cuban-rock"),
        ("Rumba New York LSP", "rumba/new-york-lsp"),
        ("Rumba switch turn", "rumba/spot-or-switch-turn-lady-to-r"),
        ("Quickstep Rumba Cross and Fan", "quickstep/rumba-cross"),
        ("Back Lock tutorial", "quickstep/back-lock"),
        ("Tango: forward and back ochos", "argentine-tango/forward-ocho argentine-tango/back-ocho"),
        ("Tango: Walk, Progressive Link", "tango/walk tango/progressive-link"),
        ("Ballet balance exercises", "balance"),
        ("Balancé - ballet lesson", "ballet/balance"),
        ("Waltz rise and fall explained", "rise-and-fall"),
        ("Natural Turn tutorial", "?waltz/natural-turn ?quickstep/natural-turn"),
        ("Ballroom lesson: Natural Turn", "?waltz/natural-turn ?quickstep/natural-turn"),
        ("Rumba lesson: Hip Twist", "?rumba/open-hip-twist ?rumba/closed-hip-twist"),
        ("Quickstep Quarter Turn to Left", "?quickstep/quarter-turn-to-right"),
        ("Waltz Fallaway Whisk", "?waltz/whisk"),
        ("Rumba fan club meeting", "?rumba/fan"),
        ("Waltz lesson without a whisk", ""),
        ("Bachata Natural Turn tutorial", ""),
        ("American Rumba lesson: Fan", ""),
        ("Scooby Doo full episode", ""),
        ("Rumba championship, New York", ""),
    ],
)
def test_titles(title, expected):
    assert links(title) == set(expected.split())


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Routine:<ol><li> Whisk <li> Wing (at the corner)</ol", "waltz/whisk waltz/wing"),
        ("0:00 Hello\n1:05 - Whisk\nWing (1:02:03)\nMondays at 7:30 pm", "waltz/whisk@65 waltz/wing@3723"),
        ("Contents: 0:10 Whisk, 2:00 Wing", "waltz/whisk@10 waltz/wing@120"),
        ("0:10-0:50 Quickstep Natural Turn", "quickstep/natural-turn@10"),
        ("Today we teach the Whisk. In the next video, the Wing.", "waltz/whisk"),
        ("She once tripped badly in a Reverse Turn, she says.", "?waltz/reverse-turn"),
        ("Whisk https://youtu.be/Video000002\n\nMore videos:\nWing\n\n#reverseturn", ""),
    ],
)
def test_descriptions(description, expected):
    assert links("Waltz lesson 4", description) == set(expected.split())


def test_the_style_comes_from_the_title_then_the_description_then_tags_then_the_user():
    hints = {"description": "A waltz class.", "tags": ("quickstep",), "assumed_style": "Waltz"}
    assert links("Quickstep Natural Turn", **hints) == {"quickstep/natural-turn"}
    assert links("Natural Turn", **hints) == {"waltz/natural-turn"}
    assert links("Natural Turn", tags=("quickstep",), assumed_style="Waltz") == {"quickstep/natural-turn"}
    assert links("Natural Turn", tags=("quickstep", "rumba"), assumed_style="Waltz") == {"waltz/natural-turn"}


@pytest.mark.parametrize(
    ("title", "description", "purpose", "styles"),
    [
        ("Ana y Luis - Floreo", "They perform a tango at the milonga.", "performance", ["Argentine Tango"]),
        ("International Tango Festival 2/4", "", "performance", []),
        ("Waltz at the club", "A tango waltz at our milonga.", None, ["Argentine Tango"]),
        ("Competition technique for the waltz", "", "lesson", ["Waltz"]),
        ("Clase de tango", "Orquesta típica", "lesson", ["Argentine Tango"]),
        ("How to pick a lock", "", "lesson", []),
    ],
)
def test_purpose_and_style_without_any_figure(title, description, purpose, styles):
    reading = LINKER.read(Video("Video000001", title, description))
    assert (reading.purpose, [style.name for style in reading.styles], reading.findings) == (
        purpose,
        styles,
        [],
    )


def test_captions_give_starts_and_the_figures_that_are_dwelt_on():
    said = ["welcome", "we begin the natural", "spin turn now", "a reverse turn", "the reverse turn again"]
    said += [
        "reverse turn",
        "a chasse from promenade",
        "one chasse from promenade",
        "unlike a natural turn",
        "whisk",
    ]
    captions = [Cue(10 * number, text) for number, text in enumerate(said)]
    video = Video("Video000001", "Waltz Natural Spin Turn", chapters=(Cue(95, "Whisk"),))
    assert shown(LINKER.heard(video, captions)) == {
        "waltz/natural-spin-turn@10",
        "waltz/reverse-turn@30",
        "?waltz/chasse-from-promenade-position@60",
    }
    assert not shown(LINKER.heard(Video("Video000001", "Waltz championship"), captions))


WORDS = st.sampled_from(
    [*" ".join([*FIGURES, *FIGURES.values()]).split(), "lesson", "1:05", "\n", "-", "<li>", "("]
)
TEXTS = st.lists(WORDS | st.text(max_size=3), max_size=25).map(" ".join)


@given(TEXTS, TEXTS)
def test_any_text_gives_each_entry_once_and_sure_figures_only_of_the_videos_styles(title, description):
    reading = LINKER.read(Video("Video000001", title, without_markup(description)))
    assert len({finding.entry.id for finding in reading.findings}) == len(reading.findings)
    sure = {style for finding in reading.findings if not finding.doubt for style in finding.entry.style_ids}
    assert sure <= {style.id for style in reading.styles}


def linker_of(figures):
    entries = [Entry(style, STYLE, style) for style in figures]
    for style, names in figures.items():
        entries += [
            Entry(f"{slug(style)}/{slug(it)}", MOVE, it, style_ids=(style,)) for it in names.split("; ")
        ]
    return Linker(Catalogue(entries))


ABROAD = FIGURES | {"Argentine Tango": "Ocho Adelante; Ocho Atrás", "Viennese Waltz": "Natural Turn"}
ABROAD |= {"Lindy Hop": "Swingout", "Middle Hip-hop": "Running Man", "Salsa": "Sombrero"}


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Salsa Cubaine Sombrero", "salsa/sombrero"),
        ("Rueda de Casino: figura Sombrero", "salsa/sombrero"),
        ("Valse viennoise - Natural Turn", "viennese-waltz/natural-turn"),
        ("Langsamer Walzer: Whisk", "waltz/whisk"),
        ("Clase de tango argentino: ochos", "argentine-tango/ocho-adelante argentine-tango/ocho-atras"),
        ("Latin technique: Open Hip Twist", "rumba/open-hip-twist"),
        ("Swing dance basics: the swingout", "lindy-hop/swingout"),
        ("Hip hop Running Man", "middle-hip-hop/running-man"),
        ("Rumba cubana: Fan", ""),
        ("Semba tutorial: Sombrero", ""),
    ],
)
def test_titles_in_other_languages_and_words_for_several_styles(title, expected):
    assert shown(linker_of(ABROAD).read(Video("Video000001", title, "")).findings) == set(expected.split())


def test_a_kind_of_a_style_is_its_own_where_the_graph_has_it():
    linker = linker_of({"Salsa": "Copa", "Cuban Salsa": "Sombrero"})
    for title in ("Salsa Cubaine Sombrero", "Salsa tutorial: Sombrero"):
        assert shown(linker.read(Video("Video000001", title, "")).findings) == {"cuban-salsa/sombrero"}
