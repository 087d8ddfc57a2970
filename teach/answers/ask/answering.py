"""The answer to a question in plain words, or the admission that the graph has none."""

from collections.abc import Sequence
from dataclasses import dataclass

from ingest.documents.wording import is_everyday
from ingest.styles import StyleFinder
from kg.names import fold
from kg.ontology import FAULT, MOVE, STYLE
from kg.read.catalogue import Entry
from runtime.errors import BadInputError, LimitError
from runtime.text_encoder import encode_texts
from teach.answers.ask.facts import Fact, Facts, quotation
from teach.answers.ask.finding import Candidate, candidates_for, style_fit
from teach.answers.ask.index import Index
from teach.answers.ask.question import Aspect, Question, read_question
from teach.answers.ask.topic import dance_likeness
from teach.answers.ask.words import stem
from teach.services import Services

MAX_CHARACTERS = 500
MOST_ENTITIES = 10
# Below these, an entity is not what a question asks about, and a passage is no answer.
LEAST_EVIDENCE, LEAST_SHARED_WORDS = 0.45, 0.45
# From this likeness, a question is on dance however many of its words the graph lacks.
_SURELY_DANCE = 0.35
# Candidates this near the best are offered beside it.
_AS_LIKELY = 0.12
# Where these are asked, the answer is what the subject links to.
_ANSWERED_BY_LINKS = {
    *(Aspect.AFTER, Aspect.BEFORE, Aspect.PREREQUISITES, Aspect.PREPARES_FOR, Aspect.FAULTS),
    *(Aspect.DRILLS, Aspect.SKILLS, Aspect.LIST, Aspect.BODY),
}
_UNSAID = {
    Aspect.AFTER: "what follows",
    Aspect.BEFORE: "what leads into",
    Aspect.PREREQUISITES: "what to learn before",
    Aspect.FAULTS: "what goes wrong in",
    Aspect.DRILLS: "how to drill",
    Aspect.MUSIC: "which music fits",
    Aspect.TIMING: "how to count",
    Aspect.VIDEO: "where to watch",
    Aspect.BOOK: "what a book says of",
}


@dataclass(frozen=True)
class Answer:
    # The most useful first. None when the graph does not know.
    entries: list[Entry]
    facts: list[Fact]
    # What the graph does not know, if there is something.
    doubt: str | None = None

    @property
    def text(self) -> str:
        lines = [f"{fact.text} [{', '.join(fact.sources)}]" for fact in self.facts]
        return "\n".join([self.doubt, *lines] if self.doubt else lines)


def ask(services: Services, text: str) -> Answer:
    if not text.strip():
        raise BadInputError("The question is empty.", "Ask, for example, what comes after a figure.")
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"The question is longer than {MAX_CHARACTERS} characters.", "Ask one thing.")
    index = Index.of(services)
    catalogue = index.graph.catalogue
    question = read_question(
        text, catalogue, index.graph.cached("styles", lambda: StyleFinder(catalogue.of_class(STYLE)))
    )
    vector, likeness = None, 1.0
    # A question that is all names and words of asking needs no encoder, which is slow to load.
    if question.unnamed or not (question.named or question.styles) or _is_ambiguous(question):
        whole, vector = encode_texts([text.strip(), question.gist], services.workspace, keep=False)
        likeness = dance_likeness(whole, services.workspace)
    candidates = candidates_for(question, index, vector) if question.telling else []
    if likeness < _SURELY_DANCE and likeness + _familiarity(question, candidates, index) < 0:
        return _unknown("That does not seem to be a question on dance.")
    subjects = _subjects(question, candidates, index)
    from_books = Aspect.BOOK in question.aspects or not subjects
    if from_books and (passages := _passages(services, question, subjects, index)):
        named = subjects[:1] if question.named else []
        return Answer(_distinct([*named, *(it.entries[0] for it in passages), *subjects]), passages)
    if not subjects:
        return _unknown(f"The graph has nothing on {question.unknown_style or 'that'}.")
    return _answer(services, question, subjects, index, bool(candidates) and candidates[0].name > 0.25)


def _unknown(why: str) -> Answer:
    return Answer([], [], f"I do not know. {why}")


def _is_ambiguous(question: Question) -> bool:
    """Whether it has nothing but an everyday word that is also a name: "what is a windmill for"."""
    return not question.styles and question.aspects[0] in (Aspect.SYMPTOM, Aspect.ORIGIN, Aspect.DRILLS)


def _familiarity(question: Question, candidates: list[Candidate], index: Index) -> float:
    """The encoder does not know a school's own words, but the graph does. Words that it lacks count too."""
    names = [" ".join(question.words[it.first : it.end]) for it in question.named]
    styles = [word for it in question.styles for word in fold(it.name).split() if word in question.words]
    named_outright = {entry for it in question.named for entry in it.entries}
    # A name that is misspelt, or given in part.
    nearly = max((it.name for it in candidates if it.entry not in named_outright), default=0)
    has_rare_word = not all(map(is_everyday, question.unnamed))
    if (nearly > 0.25 and has_rare_word) or not all(map(is_everyday, [*names, *styles])):
        return 0.8
    foreign = sum(not index.knows(stem(word)) for word in question.unnamed) / max(len(question.telling), 1)
    named = any(" " in name for name in names) or bool(names and question.styles)
    return 0.25 * (named or not question.unnamed) + 0.1 * bool(question.styles) - 0.5 * foreign


def _subjects(question: Question, candidates: list[Candidate], index: Index) -> list[Entry]:
    """The likeliest, and those about as likely. None where it names something that the graph lacks."""
    # The kind that the question asks for does not make a poor match the answer.
    best = next((it for it in candidates[:20] if it.evidence >= LEAST_EVIDENCE and it.name), None)
    if candidates and (best is None or candidates[0].evidence >= LEAST_EVIDENCE):
        best = candidates[0]
    if (
        question.styles
        and Aspect.MUSIC in question.aspects
        and Aspect.SYMPTOM not in question.aspects
        and not question.named
    ):
        return question.styles
    unknown = [it for it in question.unnamed if not index.knows(stem(it)) and not is_everyday(it)]
    if question.unknown_style and not question.styles and not (best and best.entry.entity_class is FAULT):
        return []
    if unknown and len(question.telling) <= 2 and not (best and (best.name > 0.3 or best.meaning > 0.5)):
        return []
    # Among the few moves of one style, a weaker likeness tells.
    in_style = best and best.entry.style_ids and style_fit(best.entry, question, index.graph.catalogue) > 0
    least = LEAST_EVIDENCE - 0.12 * bool(in_style)
    of_style = question.styles and question.aspects[0] in (
        Aspect.MUSIC,
        Aspect.ORIGIN,
        Aspect.LIST,
        Aspect.TIMING,
    )
    if best is None or best.evidence < least or (of_style and best.name < 0.5 and len(question.telling) < 3):
        return question.styles
    likely = [
        best.entry,
        *(it.entry for it in candidates if it is not best and it.score > best.score - _AS_LIKELY),
    ]
    # Each name of the question is offered, by its likeliest bearer.
    named = [next(it.entry for it in candidates if it.entry in each.entries) for each in question.named]
    if question.aspects[0] in (Aspect.AFTER, Aspect.COMPARISON) and best.entry in named and len(named) > 1:
        return _distinct([*named, *likely])
    likely += [it.entry for it in candidates[:3] if it.evidence >= LEAST_EVIDENCE and best.name < 0.9]
    tells_more = (
        question.named
        and not question.styles
        and len(question.unnamed) > 2
        and question.aspects == [Aspect.MEANING]
    )
    if (
        tells_more or (Aspect.SYMPTOM in question.aspects and question.unnamed)
    ) and best.entry.entity_class is not FAULT:
        faults = [it for it in candidates if it.entry.entity_class is FAULT and it.evidence >= LEAST_EVIDENCE]
        likely[1:1] = [it.entry for it in faults[:1]]
    return _distinct([*likely[:2], *named[:1], *likely[2:], *named])


def _answer(
    services: Services, question: Question, subjects: list[Entry], index: Index, by_name: bool
) -> Answer:
    graph, subject = index.graph, subjects[0]
    about = Facts(services, graph, subject, question)
    aspects = [Aspect.SYMPTOM] if subject.entity_class is FAULT else question.aspects
    if subject.entity_class is MOVE and Aspect.SYMPTOM in aspects:
        aspects = [
            *(it for it in aspects if it is not Aspect.SYMPTOM),
            *([Aspect.FAULTS] if question.unnamed else []),
        ]
    # In a description of a move, "after" and "steps" ask nothing.
    named = any(subject in it.entries for it in question.named) or subject in question.styles
    if len(question.unnamed) > 2 and not (named or by_name):
        aspects = [
            it for it in aspects if it in (Aspect.SYMPTOM, Aspect.DRILLS, Aspect.TEACHING, Aspect.MUSIC)
        ]
    aspect, facts = next(((it, facts) for it in aspects if (facts := about.on(it))), (Aspect.MEANING, []))
    asked = next(iter(aspects), aspect)
    doubt = None if named or by_name else "This is the nearest that the graph has, by its description."
    if asked is not aspect and asked in _UNSAID and subject.kind != "drill":
        doubt = f"The graph does not say {_UNSAID[asked]} {graph.catalogue.label(subject)}."
    if subject.entity_class is MOVE and style_fit(subject, question, graph.catalogue) < 0:
        doubt = f"The graph has no such move in {question.styles[0].name}. This is another style's."
    linked = [entry for fact in facts for entry in fact.entries]
    if aspect in _ANSWERED_BY_LINKS:
        entries = [*linked[:1], subject, *subjects[1:2], *linked[1:], *subjects[2:]]
    else:
        facts = about.description(needed=not facts) + facts
        entries = [subject, *subjects[1:2], *linked[: subject.entity_class is FAULT], *subjects[2:], *linked]
    if Aspect.COMPARISON in aspects:
        facts += [
            fact for other in subjects[1:2] for fact in Facts(services, graph, other, question).description()
        ]
    if noted := quotation(services, graph, subject, "notes", [stem(word) for word in question.unnamed]):
        facts.append(noted)
    return Answer(_distinct(entries), facts, doubt)


def _passages(services: Services, question: Question, subjects: Sequence[Entry], index: Index) -> list[Fact]:
    """Those that teach the subject come first, and then those that have most of the question's words."""
    stems = [stem(word) for word in question.subject.split()]
    stems += [stem(word) for style in question.styles for word in style.name.lower().split()]
    linked = dict(Facts(services, index.graph, subjects[0], question).passages()) if subjects else {}
    scores = {entry: 0.3 + 0.4 * teaches for entry, teaches in linked.items()} if question.named else {}
    for match in index.matches(stems, None, 20, lambda entry: entry.kind == "passage"):
        scores[match.entry] = scores.get(match.entry, 0) + match.words
    best = sorted(
        (it for it in scores if scores[it] >= LEAST_SHARED_WORDS), key=lambda it: (-scores[it], it.id)
    )
    return [
        fact for entry in best[:3] if (fact := quotation(services, index.graph, entry, "description", stems))
    ]


def _distinct(entries: Sequence[Entry]) -> list[Entry]:
    return list(dict.fromkeys(entries))[:MOST_ENTITIES]
