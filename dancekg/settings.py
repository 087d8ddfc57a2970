"""Every setting, read from the environment."""

from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from runtime.errors import BadInputError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_ignore_empty=True)

    # The workspace: the embedded database, arrays, models, tokens and the review queue.
    dancekg_home: Path = platformdirs.user_data_path("dancekg")
    # How long a database that started by itself waits for the next command before it stops.
    dancekg_linger_seconds: float = Field(default=5, ge=0)
    # A PostgreSQL for learners, tokens, jobs and the review queue. Without it, they are in the workspace.
    dancekg_state_url: SecretStr = SecretStr("")

    # Other sites whose pages may call the API, separated by commas or spaces.
    dancekg_origins: str = ""
    dancekg_requests_per_second: float = Field(default=200, gt=0)
    dancekg_log_level: Literal["debug", "info", "warning", "error"] = "info"

    # A Neo4j that runs elsewhere. Without it, the workspace's own database is used.
    neo4j_uri: str | None = None
    neo4j_username: str = "neo4j"
    neo4j_password: SecretStr = SecretStr("")
    neo4j_database: str | None = None

    # YouTube's Data API, and the calls that may be made to it in a day. The defaults are a new key's quota.
    youtube_api_key: SecretStr = SecretStr("")
    youtube_api_url: str = "https://youtube.googleapis.com/youtube/v3"
    youtube_thumbnail_url: str = "https://i.ytimg.com/vi"
    youtube_daily_units: int = Field(default=10_000, ge=0)
    youtube_daily_searches: int = Field(default=100, ge=0)


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        raise BadInputError(
            f"{str(problem['loc'][0]).upper()}: {problem['msg']}.", "Correct or unset it."
        ) from error
