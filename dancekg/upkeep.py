"""What has to be done as time passes. YouTube's data is refreshed, or dropped once it is 30 days old.

Texts that a question had no time for are encoded.
"""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from dancekg.output import remark
from dancekg.settings import read_settings
from ingest.youtube.api import DataApi, Quota
from ingest.youtube.expiry import overdue_feeds
from ingest.youtube.feed import YouTubeIngest
from runtime.background_encoding import encoding_in_background
from runtime.errors import DanceKGError
from teach.library.importing.feeds import ingest_feeds
from teach.library.recording_changes import forget_previewed_recordings
from teach.services import Services

SECONDS_BETWEEN_ROUNDS = 6 * 3600


@contextmanager
def open_youtube(services: Services) -> Iterator[YouTubeIngest]:
    settings, folder = read_settings(), services.workspace.folder("youtube")
    quota = Quota(folder / "quota.json", settings.youtube_daily_units, settings.youtube_daily_searches)
    with closing(DataApi(settings.youtube_api_url, settings.youtube_api_key, quota)) as api:
        yield YouTubeIngest(services.store, services.catalogue(), api, folder)


@contextmanager
def keeping_up(services: Services) -> Iterator[None]:
    """A round now, and then a few times a day, for as long as the block runs."""
    ended = threading.Event()

    def rounds() -> None:
        while not ended.is_set():
            try:
                with open_youtube(services) as youtube:
                    ingest_feeds(services, youtube.upkeep())
                for school in services.schools():
                    ingest_feeds(school, overdue_feeds(school.store))
                forget_previewed_recordings(services)
            except DanceKGError as error:
                remark(f"Older videos could not be refreshed: {error}")
            ended.wait(SECONDS_BETWEEN_ROUNDS)

    threading.Thread(target=rounds, daemon=True).start()
    try:
        with encoding_in_background(services.workspace):
            yield
    finally:
        ended.set()
