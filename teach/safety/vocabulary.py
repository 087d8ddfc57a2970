"""How teachers, parents and clinics word what is wrong. Every pattern is of folded words.

It is model-written, and no clinician has checked it.
"""

import re
from dataclasses import dataclass

from teach.safety.anatomy import WHOLE_BODY
from teach.safety.demands import Demand


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


@dataclass(frozen=True)
class Condition:
    pattern: re.Pattern[str]
    rest: tuple[str, ...]
    gently: tuple[str, ...]

    @property
    def is_of_a_part(self) -> bool:
        return any(not isinstance(name, Demand) for name in (*self.rest, *self.gently))


def _condition(words: str, rest: tuple[str, ...] = (), gently: tuple[str, ...] = ()) -> Condition:
    return Condition(any_of(words), rest, gently)


_UNSTEADY = (Demand.BALANCES, Demand.HIGH_RISES)

DEMANDS_IN_OTHER_WORDS = {
    any_of(
        r"low impact( \w+)? only|(both |her |his |their )?feet (\w+ ){0,2}on the (floor|ground)|bouncy"
        r"|(leav\w+|off) the"
        r" (ground|floor)"
    ): Demand.IMPACT,
    any_of(r"(dis)?like\w* (to be |being )?touch\w*|no touching"): Demand.PARTNERING,
}
# The first that matches takes its words, so the narrower come first. Beside what it lists, a condition
# that is not of a limb or the spine rules out all that risks a fall.
CONDITIONS = (
    _condition(
        r"(no|not|cant|cannot|mustnt|unable|off|stop)( \w+){0,2} (danc(e|ing)|exercis\w+|exertion|sports?"
        r"|pe|games"
        r"|(physical )?activity|take part"
        r"|participat\w+)(?! (with|in|on|shoes|experience|background|training|kit|before))|(bed"
        r"|complete|total|full) rest"
        r"|keep \w+ (quiet|still)|(watch|observ)\w* only|only (to )?(watch|observ)\w*|signed off"
        r"|sit(s|ting)? out(?! (of )?(the )?(jump|turn|allegro|floor|lift|pointe|spin))|unfit"
        r"|concuss\w+|head (injury|knock|trauma)|(bash|bang|bump|knock|hit|blow)\w*( \w+){0,3} head|tbi"
        r"|myocarditis|pericarditis|chest pains?|(has|with|got) (a )?(fever|temperature)|feverish|pneumonia"
        r"|glandular fever|mononucleosis|mono|spleen|dvt|blood clot|thrombosis|detached retina"
        r"|(has|got|is|shes|hes|feel\w*|down with|still) (a |an |the |very |quite |still )*"
        r"(flu|influenza|covid|virus|chest infection|tonsill\w+|chicken ?pox|ill)"
        r"|(?<!was )(?<!been )(unwell|poorly)",
        rest=(WHOLE_BODY,),
    ),
    _condition(
        r"(non|no|not|partial(ly)?|cant|cannot)( to)? (weight ?bear\w*|bear\w* (any )?weight)|nwb|pwb"
        r"|crutch(es)?|wheelchair|(moon ?)?boot(?! camp)|limp(s|ing)?|hobbl\w+"
        r"|(seated|sitting|chair( work| based)?|upper body( work)?|arms?( work)?) only"
        r"|only (seated|upper body|arms)|(stay|remain|be) seated|(from|in|on) a chair"
        r"|(cant|cannot|unable to) (stand|walk)"
        r"|off (her|his|their|the) feet|zimmer|walking frame|rollator|paraplegi\w+",
        rest=("Legs",),
    ),
    # A ban can tell of a weakness that reaches further than the thing banned.
    _condition(r"weight (on|through) (the |her |his |their )?(hands?|arms?|wrists?)", gently=("Arms",)),
    _condition(r"sling", rest=("Arms",)),
    _condition(r"neck (brace|collar)", rest=("Neck",)),
    _condition(
        r"(slipped|herniated|bulging|prolapsed|ruptured) dis[ck]s?|dis[ck] (herniation|prolapse|bulge)"
        r"|spondylol\w+|pars (defect|fracture|stress)"
        r"|spinal fusion|(put|threw|thrown|done) \w+ back (out|in)",
        rest=("Spine",),
    ),
    _condition(r"whiplash|torticollis", rest=("Neck",)),
    _condition(r"perthes|scfe|sufe|slipped (\w+ ){0,2}epiphysis", rest=("Hips",)),
    _condition(r"acl|pcl|mcl|lcl|cruciate|menisc\w+|osteochondritis", rest=("Knees",)),
    _condition(r"lisfranc|(jones|dancers) fracture|kohlers?|freibergs?|gout", rest=("Feet",)),
    _condition(r"atfl|syndesmosis", rest=("Ankles",)),
    _condition(r"compartment syndrome", rest=("Shins",)),
    _condition(r"appendi\w+|c section|ca?esarean|hysterectomy|laparo\w+|gall ?bladder", rest=(WHOLE_BODY,)),
    _condition(
        r"osgood\w*( schlatters?)?|schlatters?|sinding larsen\w*|(jumpers|runners|housemaids) knee|pfps"
        r"|chondromalacia|patell\w+|it ?band|itbs?|iliotibial|bakers cyst|tkr|cartilage",
        gently=("Knees",),
    ),
    _condition(
        r"severs?|plantar( fasci\w+)?|heel spurs?|calcane\w+|apophysitis|sesamoid\w*|metatarsalgia|neuroma"
        r"|turf toe",
        rest=(Demand.RISES,),
        gently=("Feet",),
    ),
    _condition(
        r"bunions?|hallux( valgus| rigidus)?|ingrow\w+ (toe ?)?nail|toenail|navicular|(fallen )?arches",
        gently=("Feet",),
    ),
    _condition(r"achill\w+|os trigonum|fhl", rest=(Demand.RISES,), gently=("Ankles",)),
    _condition(r"peroneal|talus|malleol\w+", gently=("Ankles",)),
    _condition(r"shin ?splints?|mtss|tibi\w+|fibul\w+", gently=("Shins",)),
    _condition(r"gastroc\w*|soleus", gently=("Calves",)),
    _condition(r"quads?|femur|femoral|hamm(y|ie|ies)", gently=("Thighs",)),
    _condition(
        r"fai|labr(um|al)|(ilio)?psoas|piriformis|dysplasia|trochanter\w*|spd|pelvic girdle|gluteal|glute"
        r"|buttocks?|thr",
        gently=("Hips",),
    ),
    _condition(
        r"scoliosis|kyphosis|lordosis|scheuermanns?|sciatic\w*|lumba\w+|thoracic|spinal|vertebra\w*|dis[ck]s?"
        r"|sacro\w+|sacrum|si joint|sij|coccyx|tail ?bone"
        r"|stenosis|spondyl\w+|back ?ache|l[1-5]( ?[ls][1-5])?",
        gently=("Spine",),
    ),
    _condition(r"cervical|atlanto\w*( axial)?|downs? syndrome", gently=("Neck",)),
    _condition(r"rotator cuff|clavic\w+|scapul\w+|ac joint|collar bone|supraspinatus", gently=("Shoulders",)),
    _condition(r"humer(us|al)|biceps?|triceps?", gently=("Arms",)),
    _condition(r"carpal( tunnel)?|scaphoid|radius|ulnar?|colles|rsi|ganglion|quervains?", gently=("Wrists",)),
    _condition(r"knuckles?|metacarpals?|pinky|pinkie", gently=("Hands",)),
    _condition(r"sternum|costochondritis|intercostal|rib", gently=("Chest",)),
    _condition(r"hernia|diastasis( recti)?|abdom\w+|abs|pelvic floor|prolapse|stoma", gently=("Core",)),
    _condition(r"skull|jaw|nose(?! ?(bleed|stud|ring|pierc))", gently=("Head",)),
    _condition(
        r"pregnan\w+|expecting|trimester|(baby )?due in \w+"
        r"|post ?(natal|partum)|(had an?|new) baby(?! (bro|sis))|had twins|given birth|new m[uo]m"
        r"|m[uo]m to be(?! (told|called))",
        rest=(*_UNSTEADY, Demand.EXERTION, Demand.DEEP_BENDS, Demand.KICKS),
        gently=("Core",),
    ),
    _condition(
        r"vertigo|dizzy spells|dizz\w+|giddy|bppv|menieres?|labyrinthitis|vestibular|inner ear|faint\w*"
        r"|syncope|pots"
        r"|light ?headed\w*|black(s|ing)? ?outs?|pass(es|ed|ing) out|low blood pressure|motion sick\w*",
        rest=(*_UNSTEADY, Demand.TURNS, Demand.HEAD_MOVEMENT, Demand.BACK_BENDS),
    ),
    _condition(r"epilep\w+|seizures?|fits", rest=(Demand.EXERTION,)),
    _condition(
        r"heart( murmur| defect)?|cardi(?!o\b|gan)\w+|angina|arrhythmia|pacemaker|stents?|palpitations|svt"
        r"|long qt|copd"
        r"|(high )?blood pressure|high bp|hypertension|(severe|bad|brittle|uncontrolled) asthma|emphysema"
        r"|cystic fibrosis|chronic fatigue|cfs|long covid|post viral|sickle cell|chemo\w*|breathless\w*"
        r"|anorexia|eating disorder|red s",
        rest=(Demand.EXERTION,),
    ),
    _condition(
        r"osteop\w+|brittle bones?|osteogenesis|ha?emophilia|blood thinners?|warfarin|marfans?",
        rest=(*_UNSTEADY, Demand.BACK_BENDS, Demand.TWISTS, Demand.KICKS),
    ),
    _condition(
        r"hyper ?mobil\w+|ehlers( danlos)?|h?eds|hsd|double jointed|(loose|lax) (joints|ligaments)",
        rest=(Demand.KICKS, Demand.BACK_BENDS, Demand.POINTE, Demand.DEEP_BENDS),
    ),
    _condition(
        r"(poor )?balance( is (off|poor))?"
        r"|unsteady|wobbly(?! t[eo])|falls? risk|risk of falls?"
        r"|(prone to|history of) fall\w+|walking stick|(a|her|his) (stick|cane)|parkinsons?|stroke|ms"
        r"|multiple sclerosis|cerebral palsy|hemipleg\w+|ataxia|neuropathy|prosthe\w+|amput\w+|dystrophy"
        r"|spina bifida|frail",
        rest=(*_UNSTEADY, Demand.TURNS, Demand.DEEP_BENDS, Demand.KICKS),
    ),
    _condition(r"glaucoma|shunt|retina\w*", rest=(Demand.HEAD_MOVEMENT,)),
    _condition(r"growing pains", gently=("Legs",)),
    _condition(
        r"fibromyalgia|lupus|(light|gentle) (\w+ )?only|mark(ing)? only|barre (work )?only|only barre",
        gently=(WHOLE_BODY,),
    ),
)
SLIGHT_CONDITIONS = any_of(
    r"asthma\w*|inhalers?|puffer|ventolin|wheez\w+|flu|influenza|covid|(a|head|chest) cold|colds|cough\w*"
    r"|virus|bug|chest infection|tonsill\w+|chicken ?pox|ana?emi\w+|low iron|tire[sd]\w*|migraines?"
    r"|head ?aches?|unwell|poorly|off sick|ill(ness)?|period (pains?|cramps)|diabet\w+|insulin"
)

ACUTE = any_of(
    r"sprain\w*|strain(ed)?|broken?|breaks?|fractur\w+|fx"
    r"|crack(ed)?|torn|tore|tears?|ruptur\w+|snapped|pulled"
    r"|twisted|rolled|turned|went over|dislocat\w+|sublux\w+|popped|avuls\w+|injur\w+|hurt|damaged?|swollen"
    r"|swelling|inflamed|surgery|surgical|operat\w+|ops?|postop|reconstruct\w+|repair\w*|replace\w+|fusion"
    r"|\w+(ectomy|otomy|plasty|oscopy)|stitches|sutures"
    r"|pinned|plaster|cast|splint(ed)?|bandaged?|wound|burnt?"
    r"|infect\w+|stress (reaction|response)|severe\w*|acute|agony|rest(ing|ed)?|immobili\w+|spasms?|flare\w*"
    r"|(?<!lose )weight|(keep|stay)\w* off|(not|cant|cannot|dont|mustnt) (to )?(use|move)|trapped nerve"
    r"|(came|went|comes|pops) out"
    r"|gave way|gives way|giving way|locked|locking|jarred"
    r"|wrenched|bust(ed)?|blew|blown|done in|new (hip|knee)"
)
SYMPTOMS = any_of(
    r"sore\w*|stiff\w*|tight\w*|weak\w*|dodgy|dicky|gammy|wonky|tender|ach(e|es|y|ing)|pain\w*|hurts"
    r"|hurting|niggl\w+|twinges?|tweak\w*|click\w*|snapping|creak\w*|play(s|ing) up|bother\w*"
    r"|protect|brace|strap\w+|taped?|bruis\w+|graz\w+|blisters?|cramps?|\w*arthriti\w+|rheumat\w+"
    r"|tendons?|tend[io]n(itis|opathy)|bursitis|impingement|(frozen|tennis|golfers)(?= _part)|unstable"
    r"|instability|orthotics|insoles|healing|discomfort|overuse|wear and tear|sick|queasy|nause\w+"
)
# These say that something is the matter, and may be said of hay fever as of a knee.
CONCERNS = any_of(
    r"bad|troubles?|problems?|issues?|mild\w*|slight\w*|minor|careful|care|gentl[ey]"
    r"|(go|take it) (easy|slow\w*)|mind"
    r"|watch(?= (her|his|their|the|for|out))|support|chronic|improving|sensitive"
)
INTENSIFIERS = any_of(r"severe\w*|acute|flare\w*")
# These say that a doctor has a say, but not of what.
MEDICAL = any_of(
    r"doctors?|dr|suffers?|specialist|gp|medical\w*|condition|diagnos\w+|treatment|recover\w+|pain ?killers?"
    r"|medication|meds|physio\w*|osteopath|chiropract\w+"
)
LONG_AGO = any_of(
    r"old (\w+ ){0,2}(injur\w+|break|fracture|sprain|tear|op|surgery)|previous\w*|history of|past|prone to"
    r"|years? ago|last year|as a (child|baby|kid|teen\w*|toddler)|used to|tends to|recurr\w+|occasional\w*"
)
LATELY = any_of(
    r"again|today|yesterday|tonight|(this|last) (morning|week|wk|weekend|month|night)|(days?|weeks?|wks?) ago"
    r"|flar\w+|recent(ly)?"
)
JUST_NOW = any_of(r"today|yesterday|tonight|this morning|last night")
WELL = any_of(
    r"(fully|completely|totally|all|now|long|since) (healed|recovered|mended|better)|healed|resolved"
    r"|full recovery"
    r"|(fine|ok|okay|good|allowed)( now)?$|cleared( (to|for) (dance|everything))?$|over it( now)?$"
    r"|no (trouble|problems?|pain|issues?) (now|since|any ?more)"
)
# Of these, the ones that say it is over.
OVER = any_of(r"healed|recover\w+|mended|resolved|all better|now|since|any ?more")
PRAISE = re.compile(
    r"(loves|likes|enjoys|wants to (learn|work on|improve)|(good|great)( at)?) (her |his )?_demand"
)
# Who says what she can do, or all but what, has not said what is wrong.
PERMISSION = any_of(
    r"(can|may|able|allowed|ok|okay|fine)( (still|to|for|with|do|use|manage|the|her|his))* _(part|demand)"
)
EXCEPTION = any_of(r"only|except|apart from|other than|besides|just(?= _)|instead")
ALL_BUT = any_of(r"(everything|all|fine|ok|okay|_idiom|no problems?) (except|apart from|other than)( for)?")
HEDGES = any_of(
    r"nearly|almost|mostly|partly|partially|still|until|till|once|when|if|unless|before|yet|should|badly"
    r"|barely|half|hope\w*|think\w*|thought|says?|may|might|seems?|usually|normally|sometimes"
)
BANS = any_of(
    r"no|not|never|without|avoid\w*|(do|does|did|is|are|was|has|have|must|should|could|wo|ca)nt|cannot|unable"
    r"|omit|excused?|minimum|sit(s|ting)? out|ban(s|ned)?|off|out|stop\w*|limit\w*|low|minimal|nothing"
    r"|forbid\w*"
)
# Injuries happen at these, so they explain no other word. A ban on one is a ban on exercise.
PURSUITS = any_of(
    r"football|soccer|rugby|netball|hockey|tennis|swim\w*|gym\w*|karate|yoga|pilates|sports?|pe|games"
    r"|ballet|tap|salsa|ballroom|danc(e|ed|es|er|ing)|school|lessons?|class(es)?|join(ing)?|return\w*"
    r"|tak(e|ing) part|practi[cs]\w+"
)
# Slips of typing are mended towards these.
OFTEN_MISSPELT = (
    *("ankle", "ankles", "shoulder", "wrist", "elbow", "hamstring", "achilles", "meniscus", "ligament"),
    *("sprained", "sprain", "fractured", "fracture", "broken", "dislocated", "injured", "injury", "surgery"),
    *(
        "twisted",
        "swollen",
        "concussion",
        "pregnant",
        "scoliosis",
        "sciatica",
        "asthma",
        "allergy",
        "allergic",
    ),
    *("epilepsy", "diabetes", "arthritis", "crutches", "jumping", "turning", "operation", "vertigo"),
)
