"""Opening the studio, signed in."""

import html
import threading
import webbrowser

from api.access.tokens import Tokens
from runtime.files import write_atomically
from runtime.workspace import Workspace


def note_url(workspace: Workspace, url: str) -> None:
    write_atomically(workspace.root / "served.url", url.encode())


def last_url(workspace: Workspace) -> str:
    file = workspace.root / "served.url"
    return file.read_text() if file.exists() else "http://127.0.0.1:8000"


def sign_in_link(tokens: Tokens, url: str) -> str:
    # A browser sends nothing after the # to any server, so no proxy logs it.
    return f"{url.rstrip('/')}/#signin={tokens.sign_in_code()}"


def open_in_browser(link: str, workspace: Workspace) -> None:
    """Through a private file, since other users of the machine can read a browser's arguments."""
    page = workspace.root / "signin.html"
    write_atomically(page, f'<meta http-equiv="refresh" content="0;url={html.escape(link)}">'.encode())
    threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
