import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.documents.labels import Meaning
from ingest.notes.corrections import Corrections, PageKind
from ingest.notes.feed import notes_feed
from kg.levels import level_height
from kg.merge.statement import Statement
from kg.read.catalogue import Catalogue
from kg.records import Entity, Link, Notice, Rejection, Suggestion
from motion.steps.tables import chart_from_text
from runtime.errors import BadInputError, LimitError
from tests.ingest.documents.writing import zipped
from tests.ingest.notes.shapes import CHART, CHARTS, FIGURES, SHAPES, STYLE, write


class Said:
    def __init__(self, path, **options):
        self.feed = notes_feed(path, Catalogue([]), None, **options)
        self.records = list(self.feed.records)
        self.moves = {it.name: it for it in self.of(Entity) if it.entity_class == "Move"}

    def of(self, kind):
        return [it for it in self.records if isinstance(it, kind)]

    def links(self, relation):
        return {(it.head.name, it.tail.name) for it in self.of(Link) if it.relation == relation}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_figures_levels_and_transitions(shape, tmp_path):
    said = Said(shape(tmp_path))
    assert {(it.name, it.style, it.properties["level"]) for it in said.moves.values()} == {
        (name, STYLE, level) for name, level, _, _ in FIGURES
    }
    assert said.links("FOLLOWED_BY") == {(name, it) for name, _, _, after in FIGURES for it in after}
    assert all(text in said.moves[name].properties["notes"] for name, _, text, _ in FIGURES)
    assert not said.of(Suggestion) + said.of(Rejection)
    assert not said.links("RELATED_TO")


@pytest.mark.parametrize("shape", CHARTS)
def test_a_chart_gives_its_figures_with_their_dance_and_level(shape, tmp_path):
    moves = Said(shape(tmp_path)).of(Entity)
    assert {(it.style, it.properties["level"], it.name) for it in moves} == {
        (f"American {dance}", level, name) for (dance, level), names in CHART.items() for name in names
    }


PAGE = """---
aliases: [Seventy, "70"]
level: beginner
video: https://youtu.be/AAAAAAAAAAA?t=42
---
A wrap and an unwrap.
## Leader
- 123 - [[Vuelta]] into [[Hammerlock]]
    - Not like [[Enchufla]]
| Count | Step |
|---|---|
| 1 | LF fwd |
| 2 | replace weight to RF |
## Follower
Keep the elbow low.
## Common mistakes
- Looking down: eyes on your partner
## Next
- [[Enchufla]] (from open hold)
- never [[Vuelta]]
- [[Kentucky]]
"""


def test_a_page_gives_what_it_states(tmp_path):
    others = dict.fromkeys(("Vuelta.md", "Enchufla.md"), "---\nlevel: beginner\n---\n## Leader\nTurn her.")
    files = {
        "Setenta.md": PAGE.replace("| Count", "\n| Count"),
        "Holds/Hammerlock.md": "One arm behind.",
        **others,
    }
    said = Said(write(tmp_path / "salsa", files))
    move = said.moves["Setenta"]
    assert (move.style, list(move.aliases)) == ("Salsa", ["Seventy", "70"])
    assert (move.properties["description"], move.properties["follower_notes"]) == (
        "A wrap and an unwrap.",
        "Keep the elbow low.",
    )
    assert [row.step for row in chart_from_text(move.properties["chart"]).parts[0].rows] == [
        "LF fwd",
        "replace weight to RF",
    ]
    links = {(it.relation, it.tail.name): dict(it.properties) for it in said.of(Link) if it.head is move}
    assert links == {
        ("HAS_STEP", "Vuelta"): {},
        ("RELATED_TO", "Hammerlock"): {},
        ("HAS_FAULT", "Looking down"): {"cue": "eyes on your partner"},
        ("FOLLOWED_BY", "Enchufla"): {"note": "Enchufla (from open hold)"},
    }
    assert [it.properties["start_seconds"] for it in said.of(Link) if it.relation == "TEACHES"] == [42]
    assert [it.fact.tail.name for it in said.of(Suggestion)] == ["Kentucky"]
    assert "Hammerlock" not in said.moves


def test_a_figure_that_every_dance_has_is_no_field(tmp_path):
    dances = ("Waltz", "Quickstep", "Foxtrot")
    figure = "## {}\nStep forward on the right foot and turn.\n\nTiming: SQQ\n"
    text = "".join(
        f"# {it}\n{figure.format('Natural Turn')}{figure.format(f'{it[0]} Weave')}" for it in dances
    )
    moves = Said(write(tmp_path, {"all.md": text}) / "all.md").of(Entity)
    assert [it.style for it in moves if it.name == "Natural Turn"] == list(dances)


def test_a_figure_may_be_called_like_a_dance_or_by_a_number(tmp_path):
    page = "---\nlevel: beginner\n---\n## Leader\n- Tap forward\n- Step back\n## Follower\nThe same."
    names = ["Mambo", "V6", "Coca-Cola", "El Dos", "Dile Que No"]
    said = Said(write(tmp_path / "salsa", {f"{name}.md": page for name in names}))
    assert {(it.name, it.style) for it in said.moves.values()} == {(name, "Salsa") for name in names}


def test_loose_notes_without_a_template_are_judged_by_their_folder(tmp_path):
    files = {
        "Allegro/Glissade.md": "#grade-3\nA gliding jump. It usually leads into an assemblé or jeté.",
        "Allegro/Assemblé.md": "Brush out and land.\n\n**Nivel** Principiante",
        "Allegro/Jeté.md": "From one to the other.",
        "Turnout.md": "Rotation from the hip.",
        "Spring show.md": "- [ ] order tutus",
    }
    said = Said(write(tmp_path / "Ballet notes", files))
    assert {name: level_height(it.properties["level"]) for name, it in said.moves.items()} == {
        "Glissade": 3,
        "Assemblé": 1,
        "Jeté": None,
    }
    assert said.links("FOLLOWED_BY") == {("Glissade", "Assemblé"), ("Glissade", "Jeté")}


def test_one_correction_holds_for_the_whole_collection(tmp_path):
    files = {
        f"{'Odd' if level == 'Advanced' else 'Tango'}/{name}.md": f"{text}\n## Glue\n" + ", ".join(after)
        for name, level, text, after in FIGURES
    }
    folder = write(tmp_path / "notes", files)
    before = Said(folder)
    assert [(it.label, it.meaning) for it in before.feed.understanding.fields] == [("Glue", "text")]
    assert not before.links("FOLLOWED_BY")
    corrections = Corrections(
        None, {"glue": Meaning.FOLLOWED_BY}, {"Odd": PageKind.LEFT_OUT}, {"Tango": "Milonga"}
    )
    after = Said(folder, corrections=corrections)
    assert {it.style for it in after.moves.values()} == {"Milonga"}
    assert after.links("FOLLOWED_BY") == {(name, it) for name, _, _, rest in FIGURES[:-1] for it in rest}


def test_notes_on_something_else_give_no_figures_and_say_so(tmp_path):
    recipes = {
        f"{name}.md": f"# {name}\n## Ingredients\n- Flour\n- Butter\n## Method\nMix well and bake for an hour."
        for name in ("Apple Pie", "Scones", "Fruit Cake", "Shortbread", "Flapjack")
    }
    said = Said(write(tmp_path / "kitchen", recipes))
    assert not said.of(Entity)
    assert "No figure was recognised" in said.of(Rejection)[0].cause


@pytest.mark.parametrize(
    "register",
    [
        "- Emma\n- Oluwaseun\n- Noah",
        "1. Emma Stone\n2. Noah Birch\n3. Oluwaseun Ade",
        "| Name | Level |\n|-|-|\n| Emma | Bronze |\n| Noah | Bronze |\n| Oluwaseun | Bronze |",
    ],
)
def test_a_register_among_the_notes_is_not_stored(tmp_path, register):
    pages = {"Tuesday Waltz.md": register, "Bronze Waltz.md": "- Whisk\n- Telemark\n- Maria's Hover"}
    said = Said(write(tmp_path / "notes", pages))
    assert said.moves.keys() == {"Whisk", "Telemark", "Maria's Hover"}
    assert "Oluwaseun" not in str(said.records)


def test_nothing_outside_the_collection_is_read(tmp_path):
    secret = (
        write(tmp_path, {"Secret Step.md": "Level: Gold\n\nStep on the left foot, secretly."})
        / "Secret Step.md"
    )
    page = "Level: Bronze\n\nStep left. ![[../Secret Step]] <script>alert(1)</script>\n\nNext: [it](../Secret%20Step.md)"
    folder = write(tmp_path / "notes", {"Box.md": page})
    (folder / "Linked.md").symlink_to(secret)
    (folder / "up").symlink_to(tmp_path)
    archive = zipped(
        tmp_path / "notes.zip", {"Box.md": page, "../../Escaped.md": page, "/Rooted.md": "Nothing."}
    )
    for path in (folder, archive):
        said = Said(path)
        assert list(said.moves) == ["Box"]
        assert "secretly" not in repr(said.records) and "alert" not in repr(said.records)


def nested(path):
    for depth in range(3):
        content = path.read_bytes() if depth else b"x"
        zipped(path, {"inner.zip" if depth else "a.md": content})


def swollen(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.md", "")
        archive.filelist[0].file_size = 600 * 2**20


@pytest.mark.parametrize(
    ("make", "error", "cause"),
    [
        (nested, LimitError, "zips within zips"),
        (swollen, LimitError, "500 MB"),
        (lambda path: zipped(path, {f"{n}.md": "" for n in range(20_001)}), LimitError, "20,000 notes"),
        (lambda path: zipped(path, {"a/" * 40 + "a.md": ""}), LimitError, "30 folders"),
        (lambda path: zipped(path, {"photo.jpg": ""}), BadInputError, "holds no notes"),
        (lambda path: path.write_bytes(b"PK"), BadInputError, "damaged"),
    ],
)
def test_a_zip_past_a_limit_is_refused(make, error, cause, tmp_path):
    make(tmp_path / "notes.zip")
    with pytest.raises(error, match=cause):
        Said(tmp_path / "notes.zip")


PIECES = [
    "# ",
    "## ",
    "\n",
    "\n\n",
    "- ",
    "  - ",
    "1. ",
    "[[Whip]]",
    "[a](b.md)",
    "Whip",
    "Waltz",
    "Bronze",
    "Next",
]
PIECES += [
    "Level",
    ": ",
    "**",
    "| ",
    "|---|---|",
    "---\n",
    "(",
    ")",
    ", ",
    "Figure",
    "Leader",
    "<br>",
    "== ",
    "step left",
]


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), min_size=1, max_size=3))
def test_any_notes_give_a_valid_statement(tmp_path_factory, texts):
    folder = write(
        tmp_path_factory.mktemp("notes"), dict(zip(("Whip.md", "Waltz.md", "b.txt"), texts, strict=False))
    )
    said = Said(folder)
    statement = Statement.of(said.feed.source, said.records)
    assert all(it.key in statement.claims for it in said.moves.values())
    assert bool(said.moves) != any("No figure" in it.cause for it in statement.rejections)


def test_jotted_lines_in_small_letters_are_fields(tmp_path):
    pages = {
        "cuddle.md": "lvl: improver\naka sweetheart\nkeep both hands\nneed [[Body roll]] first",
        "Body roll.md": "Level:: int\nchest, ribs, hips\nnext -> [[cuddle]]",
        "Cambre.md": "#advanced\na back bend that is never forced by the leader\n\nprereq: [[cuddle]]",
    }
    said = Said(write(tmp_path / "bachata", pages))
    assert {name: it.properties["level"] for name, it in said.moves.items()} == {
        "Cuddle": "Improver",
        "Body roll": "Intermediate",
        "Cambre": "Advanced",
    }
    assert list(said.moves["Cuddle"].aliases) == ["sweetheart"]
    assert said.moves["Cambre"].properties["description"] == "a back bend that is never forced by the leader"
    assert said.links("FOLLOWED_BY") == {("Body roll", "Cuddle")}
    assert said.links("PREREQUISITE_OF") == {("Body roll", "Cuddle"), ("Cuddle", "Cambre")}


def test_unknown_labels_are_told_by_their_values_and_words(tmp_path):
    pages = {
        f"{name}.md": f"Class: Level {number}\nGrip: Open\nTake it into: Flap"
        for number, name in enumerate(["Buffalo", "Flap", "Wings"], 1)
    }
    said = Said(write(tmp_path / "tap", pages))
    assert [it.properties["level"] for it in said.moves.values()] == ["Level 1", "Level 2", "Level 3"]
    assert ("Wings", "Flap") in said.links("FOLLOWED_BY")


@pytest.mark.parametrize(("words", "style"), [("Argentine tango", "Argentine Tango"), ("tango", "Tango")])
def test_the_pages_tell_which_tango_and_a_salida_is_a_figure(tmp_path, words, style):
    text = "".join(
        f"## {it}\nA figure of {words}.\n\nLevel: Beginner\n" for it in ("Giro", "Salida", "Boleo")
    )
    said = Said(write(tmp_path / "tango", {"Figures.md": text}))
    assert {name: it.style for name, it in said.moves.items()} == dict.fromkeys(
        ["Giro", "Salida", "Boleo"], style
    )


def test_a_transition_that_is_also_stated_plainly_has_no_condition(tmp_path):
    pages = {"Whisk.md": "## Next\n- [[Wing]] at a corner\n- [[Wing]]", "Wing.md": "Timing: 123"}
    [link] = [it for it in Said(write(tmp_path / "waltz", pages)).of(Link) if it.relation == "FOLLOWED_BY"]
    assert link.properties["note"] is None


def test_a_chart_that_does_not_add_up_is_reported_and_kept(tmp_path):
    chart = "Level: Bronze\n\n| Count | Step |\n|-|-|\n| 1 | LF fwd |\n| 2 | {} to side |\n| 3 | LF closes to RF |"
    said = Said(write(tmp_path / "waltz", {"Change.md": chart.format("RF"), "Limp.md": chart.format("LF")}))
    [notice] = said.of(Notice)
    assert "Limp.md" in notice.text
    assert "step 2" in notice.text
    assert said.moves["Limp"].properties["chart"]


@pytest.mark.parametrize(
    ("label", "relation", "link"),
    [
        *(
            (it, "FOLLOWED_BY", ("Wing", "Whisk"))
            for it in ("What comes before:", "Comes after:", "Good after:", "Leads into this:")
        ),
        *(
            (it, "FOLLOWED_BY", ("Whisk", "Wing"))
            for it in ("What comes after:", "Comes before:", "Works well before:", "Next -")
        ),
        ("You need:", "PREREQUISITE_OF", ("Wing", "Whisk")),
        ("Prerequisite for:", "RELATED_TO", ("Whisk", "Wing")),
    ],
)
def test_a_labels_small_words_tell_the_direction(tmp_path, label, relation, link):
    pages = {"Whisk.md": f"Timing: 123\n\n{label} [[Wing]]", "Wing.md": "Timing: 123"}
    assert Said(write(tmp_path / "waltz", pages)).links(relation) == {link}
