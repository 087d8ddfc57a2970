"""Opening the studio, signed in."""

import html
import threading
import webbrowser

from api.tokens import Tokens
from runtime.files import write_atomically
from runtime.workspace import Workspace


def sign_in_link(tokens: Tokens, url: str) -> str:
    # A browser sends nothing after the # to any server, so no proxy logs it.
    return f"{url.rstrip('/')}/#signin={tokens.sign_in_code()}"


def open_in_browser(link: str, workspace: Workspace) -> None:
    """Through a private file, since other users of the machine can read a browser's arguments."""
    page = workspace.root / "signin.html"
    write_atomically(page, f'<meta http-equiv="refresh" content="0;url={html.escape(link)}">'.encode())
    threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
