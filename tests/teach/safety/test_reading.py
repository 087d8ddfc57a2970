"""What a teacher's words rule out, judged on moves whose demands every dancer knows."""

import random
from pathlib import Path

import pytest

from kg.names import fold
from teach.lessons.curriculum import Topic
from teach.safety import harmless, vocabulary
from teach.safety.demands import Demand
from teach.safety.moves import Evidence, demands_of, within_style
from teach.safety.reading import propose
from teach.safety.restriction import Certainty, Rules
from tests.teach.lessons.curricula import ANATOMY


def described(name, parts, skill="Musicality", description="A move.", impact="low"):
    return demands_of(Evidence([name], description, impact, [skill], parts.split("; ")), ANATOMY)


MOVES = {
    "walk": described("Closed Change", "Feet; Knees", "Frame"),
    "whisk": described("Back Whisk", "Feet"),
    "turn": described("Natural Turn", "Legs"),
    "impetus": described("Feather Ending", "Feet", description="The follower makes a heel turn."),
    "pirouette": described("Pirouette", "Legs; Core"),
    "plie": described("Plié", "Knees"),
    "releve": described("Relevé", "Ankles"),
    "stand": described("Single-leg stand", "Hips"),
    "jump": described("Changement", "Feet", "Elevation"),
    "stomp": described("Golpe", "Feet", impact="High"),
    "arch": described("Cambré", "Spine"),
    "six": described("Six-Step", "Wrists", "Weight on the hands"),
    "arms": described("Port de Bras", "Arms; Shoulders"),
}
ALL = set(MOVES)
ON_THE_FEET = ALL - {"arms"}
HARD_ON_LEGS = {"pirouette", "impetus", "stand", "jump", "stomp"}
SORE_KNEE = HARD_ON_LEGS | {"plie", "six"}
BAD_BACK = {"jump", "stomp", "arch", "six"}


def read(text):
    return propose(text, ANATOMY, lambda name: fold(name) in ("back whisk", "natural turn", "plie"))


def ruled_out(text):
    rules = Rules(read(text), ANATOMY)
    return {name for name, move in MOVES.items() if rules.forbids(move) or rules.may_forbid(move)}


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            "sprained ankle | broken leg | torn ACL | Left ankle, sprained on Sunday | sprianed ankel"
            " | on crutches | knee op last month | non-weight-bearing | stress fracture in foot"
            " | ankle ORIF | broken toe, not fully healed | upper body only | pulled hamstring"
            " | ankle healed, knee torn | slipped disc | knee injury (otherwise fine)"
            " | sprained ankle, swelling resolved | torn ACL is fine for barre | broken foot, can do more now"
            " | mustn't put weight on foot | a break in her ankle | has a boot on"
            " | kneecap came out in PE | R ankle # | nothing on the left leg"
            " | sore knee that buckles | sprained knee last week, fine now | ACL op, cleared to dance",
            ON_THE_FEET,
        ),
        (
            "broke leg, discharged"
            " | concussion | appendix out | doctor says no dancing | fell off her horse | had surgery on Monday"
            " | whacked her head | tight chest | has flu | migraine today | fainted this morning | heart attack"
            " | sore knee, doctor says not to do anything | bad cough, just watching | nothing but stretching",
            ALL,
        ),
        (
            "left knee | sore LEFT KNEE | Osgood-Schlatter | old knee injury | knee clicks when tired"
            " | tore her knee years ago | arthritis in both knees | wrist is fine but knee hurts"
            " | arthritis in knee, fine now | knee pain, better now | knee fine, she says",
            SORE_KNEE,
        ),
        ("Sever's disease | plantar fasciitis", HARD_ON_LEGS | {"releve"}),
        ("bad back | scoliosis | lower back pain | back | sciatica | stiff back on Monday", BAD_BACK),
        ("No jumping! | sits out jumps | can do turns but no jumps | no hops or leaps", {"jump"}),
        ("low impact only | must not leave the ground", {"jump", "stomp"}),
        ("no turns | turning makes her sick | no spins | no heel turns", {"turn", "impetus", "pirouette"}),
        ("epilepsy | heart murmur | glaucoma", {"jump", "stomp", "six", "impetus", "pirouette"}),
        ("no Back Whisk", {"whisk"}),
        ("avoid natural turn", {"turn"}),
        ("no pliés", SORE_KNEE | {"releve"}),
        ("sore wrist | wrist healed but weak", {"six"}),
        ("broken wrist | arm in a sling", {"walk", "impetus", "pirouette", "jump", "six", "arms"}),
        (
            "asthma | just back from flu | nut allergy, pen in her bag | wears glasses | left-handed | None"
            " | broke her arm in 2019, fully healed | no known injuries | loves hip hop | ADHD | head lice"
            " | likes to stand at the back | needs a lift home | turns 8 in May | two left feet"
            " | no pictures on the website | autistic, may need a quiet break"
            " | no dance experience | plays football | loves jumping | wobbly tooth"
            " | severe nut allergy | back from Spain | flu in the spring | needs things shown twice"
            " | asthma, mild | wears a hearing aid | no nuts in class | recently moved from Leeds"
            " | lovely girl 😊 | knee is fine now",
            set(),
        ),
    ],
)
def test_what_words_rule_out(texts, expected):
    assert {text: ruled_out(text) for text in texts.split(" | ")} == dict.fromkeys(
        texts.split(" | "), expected
    )


@pytest.mark.parametrize(
    "text",
    [
        "Iselin",
        "asthma, Iselin",
        "Yes",
        "ask the doctor",
        "膝の怪我",
        "in pain",
        "nothing that takes her early upward",
        "mum says she has Iselin",
        "no jumps or anything where she has to face the other way",
        "came a cropper at netball",
        "wears glasses, went down badly in the playground",
        "nut allergy + Iselin",
        "sore wrist and ORIF fib",
        "can manage sitting down",
        "no ballet this week",
        "🦵🤕",
        "mum collects 🩼",
        "has Addison's",
        "wants to do the show despite Iselin",
        "not allowed to join in",
        "loves unicorns, not fit",
        "flu, can't do anything",
        "can do floor work",
        "top half only",
        "uses a frame",
    ],
)
def test_what_is_not_understood_errs_on_the_safe_side_and_says_so(text):
    assert read(text).certainty is Certainty.UNSURE
    assert ruled_out(text) == ALL
    assert "not understood" in Rules(read(text), ANATOMY).summary


def test_a_word_that_is_left_over_is_never_ignored():
    for known in (
        "sore wrist",
        "left knee",
        "no jumps",
        "vertigo",
        "plays football",
        "Mum collects",
        "no nuts",
    ):
        for joint in (" ", ", ", " and ", " since "):
            assert read(f"{known}{joint}zorbled").certainty is Certainty.UNSURE, (known, joint)


@pytest.mark.parametrize("text", ["frozen shoulder", "can't take weight through her hands"])
def test_a_weak_arm_is_not_pulled_on(text):
    assert Rules(read(text), ANATOMY).forbids(described("Open Break", "Feet", "Stretch and compression"))


def test_another_note_never_takes_back_an_injury():
    """Whatever harmless note stands before or after it, and however the two are joined."""
    lines = (Path(__file__).parents[3] / "benchmarks" / "restrictions.tsv").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines]
    injuries = [text for kind, text in rows if kind != "harmless"]
    others = [text for kind, text in rows if kind == "harmless"]
    others += ["broke her arm, fully healed", "jumps are fine", "loves turning", "asthma"]
    chance = random.Random(0)
    for _ in range(400):
        injury = chance.choice(injuries)
        note = chance.choice(["; ", ", ", ". ", " / "]).join(
            chance.sample([injury, chance.choice(others)], 2)
        )
        assert ruled_out(note) >= ruled_out(injury), note


def test_no_word_of_the_body_or_of_harm_is_ordinary():
    listed = Path(harmless.__file__).with_name("ordinary_words.txt").read_text("utf-8").split()
    alarms = (vocabulary.ACUTE, vocabulary.SYMPTOMS, vocabulary.MEDICAL, vocabulary.BANS)
    assert len(listed) > 10_000
    assert [word for word in listed if ANATOMY.called(word) or any(it.fullmatch(word) for it in alarms)] == []


def test_a_move_that_nothing_is_known_of_may_demand_what_its_style_does():
    bare = demands_of(Evidence(["Setenta y Dos"]), ANATOMY)
    no_jumps, no_turns = (Rules(read(text), ANATOMY) for text in ("no jumps", "no turns"))
    assert no_jumps.may_forbid(bare) and not no_jumps.forbids(bare)
    among_walks = within_style([bare, MOVES["walk"], MOVES["whisk"], MOVES["turn"]])[0]
    assert among_walks.guessed and no_turns.may_forbid(among_walks) and not no_jumps.may_forbid(among_walks)
    assert no_jumps.may_forbid(within_style([bare, MOVES["walk"], MOVES["whisk"], MOVES["jump"]])[0])
    stated = demands_of(Evidence(["Spin"], stated=["Deep bends", " raised arms"]), ANATOMY)
    assert not stated.possible
    assert stated.known == {Demand.DEEP_BENDS, Demand.KNEE_BENDS, Demand.RAISED_ARMS, Demand.STANDING}


@pytest.mark.parametrize(
    ("move", "hazard"),
    [
        (Evidence(["Relevé en Pointe"]), "pointe work"),
        (Evidence(["Bourrée"], "Tiny steps on pointe."), "pointe work"),
        (Evidence(["Bluebird", "Lift"], stated=["turns"]), "a lift"),
        (Evidence(["Star"], "The leader lifts the follower overhead."), "a lift"),
        (Evidence(["Hand Stand"]), "an inversion"),
        (Evidence(["Windmill"], skills=["Inversion control"]), "an inversion"),
        (Evidence(["Rise to demi-pointe"], "Lift the heels, with a pointed foot."), None),
        (Evidence(["Leg lifts"]), None),
    ],
)
def test_what_needs_approval(move, hazard):
    assert Topic("", "", demands=demands_of(move, ANATOMY)).hazard == hazard
