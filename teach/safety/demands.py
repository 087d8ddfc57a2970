"""The kinds of thing that dancing asks of the body, the words for each, and the parts that each loads."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache

from kg.names import fold
from teach.safety.anatomy import WHOLE_BODY


class Demand(StrEnum):
    STANDING = "standing"
    JUMPS = "jumps"
    IMPACT = "impact"
    TURNS = "turns"
    SPINS = "spins"
    RISES = "rises"
    HIGH_RISES = "high rises"
    POINTE = "pointe"
    BALANCES = "balances"
    KNEE_BENDS = "knee bends"
    DEEP_BENDS = "deep bends"
    KICKS = "kicks and stretches"
    TURNOUT = "turnout"
    TWISTS = "twists"
    BACK_BENDS = "back bends"
    FLOOR_WORK = "floor work"
    HAND_SUPPORT = "weight on the hands"
    INVERSIONS = "inversions"
    LIFTS = "lifts"
    RAISED_ARMS = "raised arms"
    HAND_WORK = "hand and wrist work"
    HEAD_MOVEMENT = "head movement"
    PARTNERING = "partner work"
    EXERTION = "hard effort"


@dataclass(frozen=True)
class Profile:
    # Patterns of folded words. `named` count only in names, skills and restrictions: in a description,
    # "lift" or "balance" is said of almost anything.
    words: str
    named: str = ""
    # Going gently on a part rules out what strains it. Resting it also rules out what works it.
    strains: tuple[str, ...] = ()
    works: tuple[str, ...] = ()
    implies: tuple[Demand, ...] = ()

    @cached_property
    def in_prose(self) -> re.Pattern[str]:
        return re.compile(rf"\b(?:{self.words})\b")

    @cached_property
    def in_names(self) -> re.Pattern[str]:
        return re.compile(rf"\b(?:{'|'.join(filter(None, (self.named, self.words)))})\b")


_NOT_A_PARTNER_LIFT = "".join(
    f"(?<!{part} )" for part in ("leg", "heel", "hip", "knee", "arm", "chest", "foot", "toe", "extension")
)
PROFILES = {
    Demand.STANDING: Profile(
        r"stand(s|ing)?|walk(s|ing)?|step(s|ping)?|march(es|ing)?|travel\w*|cross the room|dance",
        works=("Legs", "Spine", "Core", "Neck", "Head"),
    ),
    Demand.JUMPS: Profile(
        r"jump(s|ed|ing)?|leap(s|ing)?|(?<!hip )(?<!lindy )hop(s|ping)?|spring(s|y|ing)?|skip(s|ping)?"
        r"|gallop(s|ing)?|in (the|mid) air|land(s|ing|ings)|sautes?|salt(os?|ito|ando)|brinc\w+",
        r"elevation|allegro|jetes?|sissonnes?|assembles?|changements?|entrechats?|cabrioles?|temps leve"
        r"|pas de chat|soubresauts?|ballon|batterie|pepper ?pot|scatter|woodpecker|plyometrics?",
        implies=(Demand.IMPACT,),
    ),
    Demand.IMPACT: Profile(
        r"stamp(s|ing)?|stomp(s|ing)?|jog(s|ging)?|running|zapateado",
        r"impact|runs?|strikes?|bouncing|pounding",
        strains=("Legs", "Spine", "Core", "Neck", "Head"),
    ),
    Demand.TURNS: Profile(
        r"(?<!in )(?<!take )(?<!taking )(?<!head )(?<!hands )turn(s|ing)?(?! ?out| of the (head|shoulders))"
        r"|(under|over)turn\w*|vueltas?|giros?|revolv\w+",
        r"rotations?|rotating|weave|(natural|reverse) top|alemana|enchufla|swing ?out|whip|tours?|soutenu",
        works=("Legs", "Head"),
    ),
    Demand.SPINS: Profile(
        r"(head|back)?spin(s|ning)?|pirouett\w+|pivot(s|ing)?|heel turns?|twirl(s|ing)?|chaines|fouettes?",
        r"spotting|telemarks?|telespins?|impetus|fleckerls?|chakkars?|(spot|pique|pencil) turns?",
        strains=("Legs", "Head", "Neck"),
        implies=(Demand.TURNS,),
    ),
    Demand.RISES: Profile(r"ris(e|es|ing)", works=("Ankles", "Feet", "Calves", "Knees")),
    Demand.HIGH_RISES: Profile(
        r"r?eleves?|(demi|half) pointe|tip ?toes?|on the rise|rise to the balls|(high on|on) the balls of"
        r"|(calf|heel) raises?",
        r"sous sus|bourrees?|piques?|rises|(on|onto) (the|her|his|their) toes",
        strains=("Ankles", "Feet", "Calves", "Shins"),
        implies=(Demand.RISES,),
    ),
    Demand.POINTE: Profile(
        r"(on|en) pointe|pointe (shoes?|work)|pointework",
        r"(?<!demi )(?<!half )pointes?",
        strains=("Legs",),
        implies=(Demand.HIGH_RISES,),
    ),
    Demand.BALANCES: Profile(
        r"(on )?(one|single) leg(ged)?|on one foot",
        r"balanc(e|es|ing)|arabesques?|attitudes?|retires?|passes?|penches?",
        strains=("Legs",),
    ),
    Demand.KNEE_BENDS: Profile(
        r"plies?|fondus?|knee bends?|bend(ing)? (of )?(the|her|his|their) knees?",
        r"knee tracking|samba bounce|aramandi|bent knee stance",
        strains=("Knees", "Ankles", "Thighs"),
    ),
    Demand.DEEP_BENDS: Profile(
        r"(grand|full|deep) plies?|deep (knee )?bends?|squat(s|ting)?|lung(e|es|ing)|kneel(s|ing)?"
        r"|crouch(es|ing)?|full sitting",
        r"level changes|knee (drop|slide|spin)s?|hinge",
        strains=("Legs",),
        implies=(Demand.KNEE_BENDS,),
    ),
    Demand.KICKS: Profile(
        r"kick(s|ing)?|splits?|straddles?|grands? battements?|developpes?",
        r"leg (extensions?|lifts?|swings?)|high legs?|flexibility|stretch(es|ing)|boleos?|ganchos?",
        strains=("Hips", "Thighs", "Knees", "Spine"),
    ),
    Demand.TURNOUT: Profile(r"turn(ed|ing)? ?out", strains=("Hips",), works=("Knees", "Ankles")),
    Demand.TWISTS: Profile(
        r"twist(s|ing)?|swivel(s|ling|ing)?",
        r"dissociation|spirals?|ochos?|hip (rolls?|circles?|drops?|lifts?|isolations?)|figure eight",
        strains=("Knees", "Hips", "Spine", "Core"),
    ),
    Demand.BACK_BENDS: Profile(
        r"back ?bends?|arch(es|ing)? (the|her|his|their) back|cambres?|undulat\w+|leans? back"
        r"|bend(ing)? (over|forwards?|backwards?)|forward (bend|fold)s?|from the waist",
        r"spinal articulation|arabesques?|attitudes?|penches?|flat back|roll downs?|contractions?|arching"
        r"|body (roll|wave|swing)s?|dips?|oversway|contra check|hinge|bridges?|lateral|layouts?"
        r"|rib isolations?|back extensions?",
        strains=("Spine", "Core", "Neck", "Chest"),
    ),
    Demand.FLOOR_WORK: Profile(
        r"floor ?work|lie|lying|on all fours|(down )?(on ?)?to the floor|on a mat",
        r"(on|off) the floor|rolling|(log|shoulder|forward|back) rolls?|drops|falls",
        strains=("Knees", "Hips", "Spine", "Arms", "Core", "Neck", "Chest"),
    ),
    Demand.HAND_SUPPORT: Profile(
        r"weight (on|through) (the |her |his |their )?(hands?|arms?|wrists?)|planks?|(push|press) ups?",
        r"(baby|chair|turtle) freezes?|freezes|cartwheels?|hand ?stands?|handsprings?",
        strains=("Arms", "Core", "Chest"),
        implies=(Demand.FLOOR_WORK,),
    ),
    Demand.INVERSIONS: Profile(
        r"upside down|(head|hand|shoulder|elbow|forearm) ?stands?|head ?spins?",
        r"inver(sions?|ted)|cartwheels?|handsprings?|walkovers?|somersaults?|(back|front) ?flips?"
        r"|acro(batics)?|tumbling",
        strains=(WHOLE_BODY,),
    ),
    Demand.LIFTS: Profile(
        r"(lifts|carries|throws|tosses) (the|his|her|their) (partner|follower|lady)"
        r"|(partner|follower|lady) is (lifted|carried|thrown)",
        _NOT_A_PARTNER_LIFT + r"lift(s|ing|ed)?|aerials?|air steps?|fish dive|shoulder sit",
        strains=(WHOLE_BODY,),
        implies=(Demand.PARTNERING,),
    ),
    Demand.RAISED_ARMS: Profile(
        r"overhead|under ?(the )?arm|ports? de bras|(arms?|hands?) (raised|up|above|by the ears)"
        r"|rais(e|es|ing) (the |her |his |their )?(\w+ )?arms?|over (the|her|his|their) head|arms swing",
        r"arm (carriage|swings?|waves?)|raised arms|hammerlock|alemana|hockey stick|texas tommy"
        r"|shoulder shimmy|setenta|sombrero|enchufla",
        strains=("Shoulders",),
        works=("Arms",),
    ),
    Demand.HAND_WORK: Profile(
        r"clap(s|ping)?|wrist (rolls?|circles?)",
        r"wrist mobility|hand gestures|stretch and compression|gripping|pulling|jabs?|hammerlock"
        r"|texas tommy|setenta",
        strains=("Arms",),
    ),
    Demand.HEAD_MOVEMENT: Profile(
        r"(head|hair|neck) (rolls?|whips?|flicks?|turns?|isolations?|movements?)|whip the head",
        r"spotting|progressive link",
        strains=("Neck", "Head"),
    ),
    Demand.PARTNERING: Profile(
        r"partners|partner work|partnering|leaders?|followers?|in hold|closed hold",
        r"frame|lead and follow|stretch and compression|partner|(physical|close) contact|pas de deux",
        works=("Arms",),
    ),
    Demand.EXERTION: Profile(
        r"sprint(s|ing)?",
        r"stamina|cardio|strenuous|vigorous|exertion|hard effort|high intensity|out of breath",
        strains=("Chest",),
    ),
}
_BY_NAME = {name: demand for demand in Demand for name in (str(demand), demand.removesuffix("s"))}
NEED_APPROVAL = {Demand.POINTE: "pointe work", Demand.LIFTS: "a lift", Demand.INVERSIONS: "an inversion"}
# Whichever part is resting, a fall would land on it.
RISK_A_FALL = frozenset({Demand.JUMPS, Demand.SPINS, Demand.FLOOR_WORK, Demand.INVERSIONS, Demand.LIFTS})


@lru_cache(maxsize=50_000)
def demands_named(name: str) -> frozenset[Demand]:
    words = fold(name)
    return with_implied(demand for demand, profile in PROFILES.items() if profile.in_names.search(words))


@lru_cache(maxsize=20_000)
def demands_described(prose: str) -> frozenset[Demand]:
    words = fold(prose)
    return with_implied(demand for demand, profile in PROFILES.items() if profile.in_prose.search(words))


def with_implied(demands: Iterable[Demand]) -> frozenset[Demand]:
    found = list(demands)
    for demand in found:
        found += [other for other in PROFILES[demand].implies if other not in found]
    return frozenset(found)


def demand_called(text: str) -> Demand | None:
    return _BY_NAME.get(fold(text))
