"""What is written beside a student's name and means no harm. Every pattern is of folded words."""

from functools import cache
from pathlib import Path

from teach.safety.vocabulary import any_of

# Words of the body, of dance or of injury that here mean something else.
IDIOMS = any_of(
    r"^(just |only |due )?"
    r"back (from|after|to|at|on|next|this|in (class|\w+(ber|ary)|march|april|may|june|july|august)|soon)",
    r"(is|be|just|comes?|coming|came|got|welcome|now|call|ring|pay|shes|hes|held|holds?|tied?|hangs?) back"
    r"(?! (pain|injur|problem|surgery|trouble))",
    r"(stands? )?(at|near|in|from|towards?) the (front|back)(?! of (the|her|his) (knee|leg|thigh|ankle|neck"
    r"|head|heel))",
    r"back (row|door|gate)|(hip|lindy) hop|(left|right) (handed|footed|hander)|two left feet|comes on foot",
    r"head (lice|girl|boy|teacher|scarf|covering)|heads? (home|off)"
    r"|(a|helping|second) hand",
    r"eye (contact|test)|(an|lazy) eye|by heart|athletes foot|flat feet|flat footed|(sore|strep) throat",
    r"turn(s|ed|ing)? (up|\d+)|(take|takes|taking|her|his|their) turns?|(a|gets a|needs a) lift|lift home",
    r"(water|toilet|snack|(needs?|takes?|taking|after|on) a|extra|regular"
    r"|frequent|quiet|sensory|short|term|summer|easter|christmas|career|long) breaks?",
    r"break ?danc\w+|broken (english|home)|in tears|(in )?the (\w+ )?cast (of|list)|spring term|the spring",
    r"(new )?baby (brother|sister)|wobbly t(oo|ee)th|(dental|teeth|tooth) braces?|braces( on \w+ teeth)?"
    r"|(life|her|his|with a|own|same|(for|needs) a( \w+)?) partner|stage fright",
    r"(sign(s|ed)?|tr(y|ies|ying)( it)?|find|left|singled|helps?|miss(es)?|checks?) out(?! (of|for \d))"
    r"|(wander|show|start|drop)(s|ed|ing)? off|(mov|grow|catch|dress|mix|sign|open|warm)(e|es|s|ed|ing)? up"
    r"|(picks? up|learns?|forgets?|remembers?) (the |new )?steps|sit(s|ting)? (her |his )?(exam|gcse)s?"
    r"|in spring"
    r"|(running|runs) late|(outstanding|account) balance|balance (due|owed|paid)|skips? (a )?(class|week)\w*",
    r"(strong|long|good|lovely|nice|cold|small|big|wide|flexible) (legs|arms|feet|hands|back)"
    r"|tattoo( on( \w+){1,2})?|walks? (home|to class)",
    r"(allerg\w+|intolerant) to \w+( (and|or) \w+$)?",
    r"(eczema|psoriasis|rash|verrucas?|warts?|birthmark) (on|behind) (her |his |the )?(left |right )?\w+",
    r"(known as|goes by) \w+|(put|sit|stand|keep)( her| him| them)? (next to|near|beside|apart from) \w+"
    r"|friends with \w+",
    r"(cant|cannot|wont) (make|come)(?! (it )?(until|till))|(never|not|hasnt) danced( before)?"
    r"|no \w+ (experience|background)|(mum|mom|dad|parents?|gran\w*|nan)( \w+){0,3} watch(es|ing)?",
    r"(tummy|stomach|ear|tooth) ?aches?|(runny|blocked) nose|ear infections?|hay ?fever|o?e[cx]+z?ema",
    r"(no|without|nil|not any)"
    r" (allerg\w+ or )?(known |current |other |recent )?(injur\w+|pain|problems?|issues?|concerns?"
    r"|restrictions?|limitations?|(medical|health)( (conditions?|issues|problems|concerns|needs|history))?"
    r"|conditions?)( or (allerg\w+|injur\w+|conditions?|illness\w*))?",
)
CONDITIONS = any_of(
    # Allergies and diet.
    r"\w*allerg\w+|anaphyla\w+|epi ?pens?|intoleran\w+|co?eliac|gluten|dairy|lactose|\w*nuts?|eggs?|shellfish"
    r"|sesame|soya?|latex|penicillin|pollen|stings?|antihistamines?|vegan|vegetarian|halal|kosher|diet\w*"
    r"|pork|beef|meat|fasting|ramadan|snacks?|sweets|food|eats?|water|drinks?|lunch",
    # Senses, skin and teeth.
    r"glasses|spectacles|contacts|lenses|(short|long|near|far) ?sighted|colou?r ?blind\w*"
    r"|hearing( aids?)?|deaf\w*"
    r"|lip ?reads?|cochlear|grommets|psoriasis|acne|skin|rash|verrucas?|warts?|nits|nose ?bleeds?|retainer"
    r"|teeth|tooth|dentist|orthodont\w+|pierc\w+|earrings|sunburn\w*|cold sores?|(travel|car) ?sick\w*",
    # Learning, speech and temperament.
    r"adhd|add|autis\w+|asd|asc|aspergers?|dyslexi\w+"
    r"|dyspraxi\w+|dyscalculia|sen|send|ehcp|iep|ocd|tourettes?"
    r"|neurodiver\w+|sensory|stammer\w*|stutter\w*|speech"
    r"|mutism|shy\w*|anxi\w+|nervous|quiet|timid|confiden\w+"
    r"|chat\w*|talk\w*|distract\w+|attention|concentrat\w+|loud|noise|noisy|overwhelm\w*|upset|cries|homesick"
    r"|encourag\w+|praise|reassur\w+|instructions?|learner|learns?|read(s|ing)?|memory|counts?|counting"
    r"|rhythm|mirror\w*"
    r"|english|spanish|french|polish|language|speaks?|translat\w+|pronouns?|she her|he him|they"
    r" them|nickname|goes by|name|depress\w+",
)
# What else a note beside a student's name is often about.
REMARKS = any_of(
    # Character and ways of learning.
    r"clumsy|slow(er|ly)?|quick|bright|lively|energetic"
    r"|bossy|cheeky|silly|fidget\w*|daydream\w*|behaviou?r\w*"
    r"|scared|afraid|frightened|fear|worri\w+|perfectionist|competitive|motivat\w+|bored|focus\w*|listen\w*"
    r"|shown|demonstrat\w+|explain\w*|repetition|remind\w*|forget\w*|remember\w*|visual|confus\w+|mixes"
    r"|muddle\w*"
    r"|pair(s|ed|ing)?|bull(y|ied|ying)|teased"
    r"|corrected|corrections?|criticism|feedback|solo"
    r"|settle\w*|cling\w*|tearful|grie\w+|bereave\w+|died|divorc\w+|separat\w+|foster\w*|adopted|teddy",
    # Comings and goings.
    r"join(s|ed)|rusty|transferred|lives|works|job|traffic|audition|waiting list|voucher|card|cash"
    r"|jehovahs?|muslim|jewish|hindu|sikh|christian|sabbath|eid|diwali|halloween|modest\w*"
    r"|(near|close to) (the )?(speaker|door|window|you|me)"
    r"|spiders?|balloons?|dark|perfume|dust|make ?up|glitter|jewell?ery|bag|bottle|key|locker"
    r"|call(ed|s)?|contact|number|address|sign(s|ed)?|wait(s|ing)?|alone|changing|changes|spelt",
    # Family, money and arrangements.
    r"custody|collect\w*|pick(s|ed|ing)? (\w+ )?up|drop(s|ped)? (\w+ )?off|taxi|parking|leaves?|leaving|early"
    r"|late|arriv\w+|away|attend\w*|miss(es|ed|ing)?|exams?|shifts?|fees?|paid|pays?|payments?|owes?"
    r"|invoice\w*|bursary|scholarship|discount|photo\w*|pictures?"
    r"|videos?|film\w*|social media|consent|permission|forms?"
    r"|phone|e ?mail|text|toilet|loo|bathroom|uniform|costumes?|leotard|shoes?|socks|tights|hair|hijab|size"
    r"|celebrat\w+|release|whatsapp|religio\w+|church|pray\w*|wedding"
    r"|trial|beginner|experience\w*|first (class|time)",
    # Likes, and nothing at all.
    r"prefers?|likes?|loves?|enjoys?|hates?|dislikes?|wants?"
    r"|keen|favou?rite|leads?|follows?|front|tall|tiny|music",
)
NOTHING = any_of(
    r"^(no|none|nil|nothing|nope|n a|na|ok|okay|fine|good|all (good|fine|ok)|not applicable"
    r"|(very |generally |in )?(fit( and (well|healthy))?|healthy|good health))"
    r"( known| to (report|declare|note|add)| at (present|the moment)|( that)? (i|im|we|were)( am"
    r"| are)? (know|aware) of| thanks)?$"
)
# The word after these is somebody's name.
NAMES = any_of(
    r"(called|name is|pronounced|nickname|sister|brother|twin|cousin|friend|aunty?)( of| is)? [a-z]+"
)
PICTURES = any_of(r"smiling|grinning|heart|thumbs up|star|sparkles|dancer|ballet|check mark|peanuts")
FILLER = any_of(
    r"an?|the|her|his|their|my|she|he|they|shes|hes|its?|is|are|was|were|has|have|had|be|been|being|of|in|on"
    r"|at|to|for|with|from|by|as|and|or|so|do|does|go|get|gets|got|that|this|any|some|very|quite|bit|little"
    r"|lefts?|rights?|both|l|r|lt|rt|bilateral|lower|upper|inner|outer|big|side|please|pls|needs?|must|now"
    r"|just"
    r"|all|also|since|until|last|next|weeks?|months?|years?|ago|sometimes|often|always|currently|\d+\w*"
    r"|work|moves?|things?|anything|everything|still|again|today|yesterday|note|nb|says?|said"
)
PEOPLE = any_of(
    r"(mum|mom|dad|gran)\w*|mother|father|parents?|guardian|nan|nanny|nana|aunt\w*|uncle|sisters?|brothers?"
    r"|siblings?|twins?|cousins?|friends?|wife|husband|carer|childminder|neighbou?r|family|child(ren)?|kids?"
    r"|boys?|girls?|adults?|people|others?|everyone|anyone|someone|teachers?|students?|nurse|group"
    r"|team|dogs?|cats?"
)
# These add nothing to what is said of an injury.
EVERYDAY = any_of(
    # Places and times.
    r"home|house|office|studio|room|hall|reception|university|college|abroad|bus|train|club|choir"
    r"|drama|piano"
    r"|violin|scouts|brownies|stage|shows?|competitions?|grade|medal|level|\w*days?|weekends?|fortnight|wks?"
    r"|terms?|christmas|easter|spring|summer|autumn|winter|mornings?|afternoons?|evenings?|times?|hours?"
    r"|min(ute)?s?|\w+(ber|uary)|april|may|june|july|august|mon|tues?|wed|thur?s?|fri|one|two|three|four|five"
    r"|six|seven|eight|nine|ten|first|second|half|few|several|every|each|alternate|once|twice|end",
    # Small words.
    r"(her|him|my)self|themselves|did|does|doing|tends?|how|why|either|whether|such|other|else"
    r"|i|we|you|me|us|him|them|our|your|who|what|which|when|where|while|if|because|than|then|there|here|these"
    r"|those|about|after|before|during|till?|around|near|into|via|per|can|will|would|should|could|might"
    r"|too|really|rather|more|most|much|many|lots?|enough|own|same|different|another|extra"
    r"|usually|generally|normally|mostly|otherwise|regularly|soon|already|yet|ever|etc|v|bilat\w*|thanks|ok",
    r"(play|wear|keep|think|seem|allow|feel)(s|ed|ing)?|us(e|es|ed|ing)|makes?|getting|goes|thought|told"
    r"|well|good|fine|okay|better|fully|completely|totally|cleared|mended|easily|new|old|moment|present"
    r"|further notice|high|deep|fast|full|sudden|sharp|repeated",
)


def is_ordinary(word: str) -> bool:
    """Whether it is a common word or name that has nothing to do with the body, harm or moving."""
    return word in _ordinary_words() or word.removesuffix("s") in _ordinary_words()


@cache
def _ordinary_words() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("ordinary_words.txt").read_text(encoding="utf-8").split())
