"""Fetch a large file, going on from where an earlier try stopped."""

from pathlib import Path

import httpx

from runtime.errors import UnavailableError
from runtime.progress import task


def download(url: str, target: Path) -> None:
    """`target` appears only when it is whole. One that is there already is left alone."""
    if target.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{target.name}.part")
    have = partial.stat().st_size if partial.exists() else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    try:
        with httpx.stream("GET", url, headers=headers, follow_redirects=True, timeout=60) as response:
            if response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
                partial.unlink()
            response.raise_for_status()
            resumed = response.status_code == httpx.codes.PARTIAL_CONTENT
            remaining = int(response.headers.get("content-length", 0)) or None
            with (
                task(f"Downloading {target.name}", remaining) as progress,
                partial.open("ab" if resumed else "wb") as file,
            ):
                for block in response.iter_bytes():
                    file.write(block)
                    progress.advance(len(block))
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = f"status {error.response.status_code}" if isinstance(error, httpx.HTTPStatusError) else error
        raise UnavailableError(
            f"{url} could not be downloaded ({cause}).", "Run the command again: it goes on where it stopped."
        ) from error
    partial.replace(target)
