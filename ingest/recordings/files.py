"""A teacher's own videos and recordings, and what she says that they show."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path

from ingest.recordings.aistpp import basic_move
from ingest.recordings.arrays import load_recording, store_recording, stored_load
from ingest.recordings.memos import ID_PREFIX, Memo, memo_folder
from ingest.recordings.phrases import in_graph
from kg.ontology import MOVE, RESOURCE, STYLE, Relation
from kg.read.catalogue import Catalogue
from kg.records import Entity, Feed, Link, Notice, Record, Rejection, Source, SourceKind, Suggestion, Value
from motion.beats import find_beats
from motion.feedback.aligning.hearing import Sound
from motion.formats.reading import read_motion
from motion.recognition.recognizer import Evidence, load_recognizer
from motion.recognition.signature import signature_of
from motion.recognition.windows import windows_of
from runtime.errors import BadInputError, DanceKGError, NotFoundError
from runtime.parallel import parallel_map
from runtime.progress import track
from runtime.workspace import Workspace


@dataclass(frozen=True)
class Reading:
    """How the files are to be read."""

    bpm: float | None = None
    dancer: int | None = None
    fps: float | None = None


def label_of(catalogue: Catalogue, move: str | None, style: str | None, new: bool) -> Entity | None:
    """The move or else the style that the teacher names. Unless it is `new`, the graph must have it."""
    name, entity_class = (move, MOVE) if move else (style, STYLE)
    if not name:
        return None
    try:
        return in_graph(catalogue.find(name, entity_class, style if move else None).id, catalogue)
    except NotFoundError as error:
        if not new:
            raise NotFoundError(error.cause, f"{error.fix} To add it, mark it as new.") from error
    if move and not style:
        raise BadInputError("A new move needs its style.", "Give the style too.")
    return Entity(entity_class, name, style=style if move else None)


def motion_feeds(
    files: Sequence[Path],
    workspace: Workspace,
    catalogue: Catalogue,
    label: Entity | None,
    reading: Reading,
    school: str | None = None,
) -> list[Feed]:
    """Moves and styles are each a source of their own, so that reading a file again without one keeps it."""
    records = list(_recordings(files, workspace, catalogue, label, reading, school))
    feeds = [Feed(Source(SourceKind.MOTION, partial=True), records)]
    if label and (recordings := [record for record in records if isinstance(record, Entity)]):
        source = Source(SourceKind.MOTION, "labels" if label.entity_class is MOVE else "styles", partial=True)
        feeds.append(Feed(source, list(_labels(recordings, label, catalogue))))
    return feeds


def _recordings(
    files: Sequence[Path],
    workspace: Workspace,
    catalogue: Catalogue,
    label: Entity | None,
    reading: Reading,
    school: str | None,
) -> Iterator[Record]:
    recordings: dict[str, Entity] = {}
    store = partial(_stored_or_refused, workspace.root, school, reading)
    stored = parallel_map(store, map(Path.absolute, files))
    for file in track(files, "Reading recordings"):
        recording = next(stored)
        try:
            if isinstance(recording, DanceKGError):
                raise recording
            stretches = windows_of(load_recording(workspace, str(recording.properties["arrays"])))
            if (
                label
                and label.entity_class is MOVE
                and not signature_of(stretches, load_recognizer()).embedding.any()
            ):
                raise BadInputError("The dancer only stands.", "Record the move danced once or twice.")
        except DanceKGError as error:
            yield Rejection(file.name, None, str(error).removeprefix(f"{file.name}: "))
            continue
        if (first := recordings.setdefault(recording.key, recording)) is not recording:
            yield Notice(f"{file.name} is a copy of {first.properties['file']}, so they are one recording.")
            continue
        yield recording
        entry = catalogue.get(recording.key)
        if not label and not (entry and entry.style_ids):
            yield from _guesses(recording, load_recognizer().weigh(stretches), catalogue)


def _guesses(recording: Entity, evidence: Evidence, catalogue: Catalogue) -> Iterator[Suggestion]:
    style, basic = evidence.style(), evidence.basic_move()
    if not style:
        return
    named = [in_graph(entry.id, catalogue) for entry in catalogue.named(style) if entry.entity_class is STYLE]
    link = Link(recording, Relation.BELONGS_TO_STYLE, named[0] if named else Entity(STYLE, style))
    yield Suggestion(link, f"The recording looks like {style}.", evidence.style_confidences().max())
    if basic and (move := catalogue.get(basic_move(style, basic[0]).key)):
        link = Link(recording, Relation.TEACHES, in_graph(move.id, catalogue))
        yield Suggestion(link, f"The recording looks like {move.name}.", basic[1])


def _labels(recordings: Sequence[Entity], label: Entity, catalogue: Catalogue) -> Iterator[Record]:
    if label.entity_class is STYLE:
        styles = [label]
    elif label.style:
        styles = [Entity(STYLE, label.style)]
    else:
        styles = [in_graph(style, catalogue) for style in catalogue.find(label.key).style_ids]
    if label.id is None:
        yield label
    for recording in recordings:
        yield Entity(RESOURCE, recording.name, id=recording.id)
        yield from (Link(recording, Relation.BELONGS_TO_STYLE, style) for style in styles)
        if label.entity_class is MOVE:
            yield Link(recording, Relation.TEACHES, label)


def _stored_or_refused(home: Path, school: str | None, reading: Reading, file: Path) -> Entity | DanceKGError:
    try:
        return _stored(file, Workspace(home), school, reading)
    except DanceKGError as error:
        return error


def _stored(file: Path, workspace: Workspace, school: str | None, reading: Reading) -> Entity:
    """A recording is known by its content. The pose in a video is estimated only the first time."""
    digest = _digest(file, reading)
    memo_file = memo_folder(workspace, school) / f"{digest}.json"
    memo, motion = Memo.read(memo_file), None
    with suppress(NotFoundError):
        motion = load_recording(workspace, memo.arrays) if memo else None
    if memo is None or motion is None or reading.bpm is not None:
        motion = motion or read_motion(file, reading.dancer, reading.fps)
        windows_of(motion)
        motion, source = find_beats(motion, reading.bpm, recording=file)
        address = store_recording(workspace, motion, Sound.of(file, motion.seconds, source))
        memo = memo or Memo(address, date.today().isoformat(), datetime.now(UTC).isoformat())
        memo = replace(memo, arrays=address, earlier=sorted(memo.addresses - {address}))
        memo.write(memo_file)
    facts: dict[str, Value | None] = {
        "kind": "recording",
        "file": file.name,
        "arrays": memo.arrays,
        "added": memo.added,
        "added_at": memo.added_at,
        "seconds": round(motion.seconds, 2),
        "bpm": motion.bpm and round(motion.bpm, 1),
        "load": stored_load(workspace.get_arrays(memo.arrays)),
    }
    return Entity(RESOURCE, file.stem, id=ID_PREFIX + digest, properties=facts)


def _digest(recording: Path, reading: Reading) -> str:
    if not recording.exists():
        raise BadInputError(f"There is no file at {recording}.", "Check the path.")
    digest = hashlib.sha256(repr((reading.dancer, reading.fps)).encode())
    for file in sorted(recording.glob("*.json")) if recording.is_dir() else [recording]:
        with file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()[:16]
