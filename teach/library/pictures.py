"""Giving the link model pictures: photos, videos' keyframes and YouTube thumbnails."""

import hashlib
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from PIL import Image, ImageOps

from gnn.data.pictures import SIDE, add_picture, forget_pictures, has_pictures
from ingest.youtube.addresses import VIDEO_ID
from ingest.youtube.video import ID_PREFIX
from kg.merge.ledger import Ledger
from kg.ontology import RESOURCE
from kg.read.catalogue import Catalogue, Entry
from motion.pose.frames import open_video
from motion.pose.video import VIDEO_SUFFIXES
from runtime.download import download
from runtime.errors import BadInputError, DanceKGError, LimitError, NotFoundError, UnavailableError
from runtime.files import files_in, require_file
from runtime.progress import track
from teach.services import Services

KEYFRAMES = 8
MAX_MEGABYTES = 50
MAX_VIDEO_MEGABYTES = 4096
MAX_MEGAPIXELS = 80
_FORMATS = ("JPEG", "PNG", "WEBP")
_SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", *VIDEO_SUFFIXES}
_FAILURES_IN_A_ROW = 10


@dataclass
class PictureReport:
    added: int = 0
    unchanged: int = 0
    rejections: list[str] = field(default_factory=list)

    def describe(self) -> str:
        counts = f"{self.added:,} added, {self.unchanged:,} unchanged, {len(self.rejections):,} rejected."
        return counts + " The next training reads them." * bool(self.added)

    def count(self, new: bool) -> None:
        self.added += new
        self.unchanged += not new


def add_pictures(
    services: Services,
    paths: Sequence[Path],
    of: str | None = None,
    style: str | None = None,
    *,
    clear: bool = False,
) -> PictureReport:
    """Without `of`, a file's name tells what it shows. `clear` first forgets the pictures of `of`."""
    catalogue, report, files = services.catalogue(), PictureReport(), files_in(paths, _SUFFIXES)
    named = catalogue.find(of, style=style) if of else None
    if clear:
        if named is None:
            raise BadInputError("It is not said whose pictures to forget.", "Name an entity.")
        for key in Ledger.read(services.store).redirects.claimed_keys(named.id):
            forget_pictures(services.workspace, key)
    for file in track(files, "Encoding pictures"):
        try:
            report.count(_add_file(services, named or _shown_in(file, catalogue, style), file))
        except UnavailableError:
            raise
        except DanceKGError as error:
            report.rejections.append(f"{file.name}: {error}")
    return report


def fetch_thumbnails(services: Services, address: str) -> PictureReport:
    """For each YouTube video that has no picture yet."""
    videos = [
        entry
        for entry in services.catalogue().of_class(RESOURCE)
        if entry.id.startswith(ID_PREFIX) and VIDEO_ID.fullmatch(entry.id.removeprefix(ID_PREFIX))
    ]
    wanted = [entry for entry in videos if not has_pictures(services.workspace, entry.id)]
    report, failures = PictureReport(unchanged=len(videos) - len(wanted)), 0
    with tempfile.TemporaryDirectory(dir=services.workspace.folder("scratch")) as folder:
        for entry in track(wanted, "Fetching thumbnails"):
            file = Path(folder) / f"{entry.id.removeprefix(ID_PREFIX)}.jpg"
            try:
                download(f"{address.rstrip('/')}/{file.stem}/hqdefault.jpg", file)
            except UnavailableError as error:
                # A deleted video has no thumbnail, but an address that does not answer has none at all.
                failures = 0 if "status 404" in error.cause else failures + 1
                if failures == _FAILURES_IN_A_ROW:
                    raise
                report.rejections.append(f"{entry.name}: {error.cause}")
                continue
            failures = 0
            try:
                report.count(_add_file(services, entry, file))
            except (BadInputError, LimitError) as error:
                report.rejections.append(f"{entry.name}: {error.cause}")
            file.unlink()
    return report


def _shown_in(file: Path, catalogue: Catalogue, style: str | None) -> Entry:
    """yt-dlp names a thumbnail "ID.webp" or "Title [ID].webp", and a recording is named after its file."""
    for video_id in (*re.findall(r"\[([\w-]{11})\]", file.stem), file.stem):
        if video := catalogue.get(ID_PREFIX + video_id):
            return video
    recordings = [entry for entry in catalogue.named(file.stem) if entry.kind == "recording"]
    if len(recordings) == 1 and file.suffix.lower() in VIDEO_SUFFIXES:
        return recordings[0]
    try:
        return catalogue.find(file.stem, style=style)
    except NotFoundError as error:
        raise NotFoundError(error.cause, "Say what it shows, or name the file after that.") from error


def _add_file(services: Services, entry: Entry, file: Path) -> bool:
    if entry.kind == "passage":
        raise BadInputError("The model does not read book passages.", "Give the picture to a move.")
    is_video = file.suffix.lower() in VIDEO_SUFFIXES
    require_file(file, MAX_VIDEO_MEGABYTES if is_video else MAX_MEGABYTES)
    with file.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()[:32]
    return add_picture(
        services.workspace, entry.id, digest, partial(_keyframes if is_video else _photo, file)
    )


def _keyframes(file: Path) -> list[Image.Image]:
    with open_video(file) as video:
        pictures = islice(video.pictures(KEYFRAMES / (video.seconds or KEYFRAMES)), KEYFRAMES)
        frames = [Image.fromarray(picture) for _, picture in track(pictures, "Taking keyframes", KEYFRAMES)]
    if not frames:
        raise BadInputError("It holds no frame that can be decoded.", "Export it as H.264 MP4.")
    return frames


def _photo(file: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(file, formats=_FORMATS) as photo:
            photo.draft("RGB", (SIDE, SIDE))
            if photo.width * photo.height > MAX_MEGAPIXELS * 10**6:
                raise Image.DecompressionBombError
            yield ImageOps.exif_transpose(photo)
    except Image.DecompressionBombError as error:
        raise LimitError(f"It has more than {MAX_MEGAPIXELS} megapixels.", "Scale it down.") from error
    except (OSError, SyntaxError) as error:
        raise BadInputError("It is damaged, or no picture.", "Save it as JPEG, PNG or WebP.") from error
