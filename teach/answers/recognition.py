"""Telling a recording's style and move, by the shipped models and by the teacher's own references."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ingest.recordings.aistpp import basic_move
from ingest.recordings.arrays import load_embeddings, load_recording
from ingest.recordings.files import Reading
from kg.ontology import MOVE, Relation
from kg.read.catalogue import Catalogue, Entry
from kg.read.neighbourhood import Edge
from motion.clip import Motion
from motion.formats.reading import read_motion
from motion.learning.labels import STYLES
from motion.recognition.confirming import best_reference
from motion.recognition.recognizer import SHIPPED, Recognizer, load_recognizer
from motion.recognition.signature import Signature, signature_of
from motion.recognition.windows import windows_of
from runtime.errors import DanceKGError, NotFoundError
from runtime.progress import track
from teach.services import Services

_ALTERNATIVES = 3


@dataclass(frozen=True)
class Reference:
    recording: str
    move_id: str
    move: str
    style: str | None
    signature: Signature
    load: Callable[[], Motion]


@dataclass(frozen=True)
class StyleGuess:
    style: str
    confidence: float


@dataclass(frozen=True)
class Recognition:
    file: str
    # None when unsure. The confidence is then that of the likeliest street style.
    style: str | None = None
    confidence: float = 0
    move: str | None = None
    move_id: str | None = None
    move_confidence: float | None = None
    # The teacher's recording that it matched.
    reference: str | None = None
    street_styles: list[StyleGuess] = field(default_factory=list)
    error: str | None = None


def recognize_files(
    services: Services, files: Sequence[Path], reading: Reading, model: Path = SHIPPED
) -> list[Recognition]:
    """A file that cannot be used gets its `error`, and the others are still recognised."""
    recognizer = load_recognizer(model)
    results = []
    with ThreadPoolExecutor(1) as meanwhile:
        # The database starts while the first file is read.
        references = meanwhile.submit(references_in, services, recognizer)
        for file in track(files, "Recognising"):
            try:
                motion = read_motion(file, reading.dancer, reading.fps)
                windows_of(motion)
            except DanceKGError as error:
                results.append(Recognition(str(file), error=str(error).removeprefix(f"{file.name}: ")))
            else:
                results.append(recognize(motion, references.result(), recognizer, str(file)))
    return results


def recognize(
    motion: Motion, references: Sequence[Reference], recognizer: Recognizer, file: str = ""
) -> Recognition:
    stretches = windows_of(motion)
    signature = signature_of(stretches, recognizer)
    if not signature.embedding.any():
        return Recognition(file)
    evidence = recognizer.weigh(stretches)
    confidences = evidence.style_confidences()
    guesses = [
        StyleGuess(STYLES[i], round(float(confidences[i]), 3))
        for i in confidences.argsort()[::-1][:_ALTERNATIVES]
    ]
    signatures = [reference.signature for reference in references]
    if match := best_reference(motion, signature, signatures, lambda index: references[index].load()):
        found, confidence = references[match[0]], round(match[1], 3)
        return Recognition(
            file, found.style, confidence, found.move, found.move_id, confidence, found.recording, guesses
        )
    style, basic = evidence.style(), evidence.basic_move()
    if style and basic:
        move = basic_move(style, basic[0])
        return Recognition(
            file, style, guesses[0].confidence, move.name, move.id, round(basic[1], 3), None, guesses
        )
    return Recognition(file, style, guesses[0].confidence, street_styles=guesses)


def references_in(services: Services, recognizer: Recognizer) -> list[Reference]:
    # A workspace without arrays has no reference, so its database need not start.
    if not (services.workspace.root / "arrays").exists():
        return []
    graph, references = services.graph(), []
    addresses = {
        entry: address
        for key, address in graph.values("arrays").items()
        if (entry := graph.catalogue.get(key)) and entry.kind == "recording"
    }
    for recording, edges in zip(addresses, graph.edges([entry.id for entry in addresses]), strict=True):
        for move in _moves_shown(recording, edges, graph.catalogue):
            try:
                arrays = load_embeddings(services.workspace, str(addresses[recording]), recognizer)
            except NotFoundError:
                continue  # It was ingested from another workspace that shares this database.
            style = min(graph.catalogue.styles_of(move), default=None)
            signature = Signature(arrays["embedding"], arrays["sidedness"])
            load = partial(load_recording, services.workspace, str(addresses[recording]))
            references.append(Reference(recording.name, move.id, move.name, style, signature, load))
    return sorted(references, key=lambda reference: (reference.move_id, reference.recording))


def _moves_shown(recording: Entry, edges: list[Edge], catalogue: Catalogue) -> list[Entry]:
    taught = (catalogue.get(e.other_id) for e in edges if e.outgoing and e.relation is Relation.TEACHES)
    moves = [move for move in taught if move and move.entity_class is MOVE]
    # The recognizer has learned AIST++'s own moves from all their recordings, so those need no reference.
    learned = recording.id.startswith("resource:aistpp/")
    return [move for move in moves if not (learned and "/aistpp-basic-" in move.id)]
