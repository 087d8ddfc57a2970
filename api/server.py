"""Serve the application with uvicorn."""

import gc
import socket
import sys

import uvicorn

from api.access.limits import MAX_REQUEST_MEGABYTES
from api.app import create_app
from api.options import ServerOptions
from gnn.serving.predictor import load_predictor
from runtime.errors import UnavailableError
from teach.services import Services


def listen(host: str, port: int) -> socket.socket:
    """Taken before any long work, so that a busy port is reported at once."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise UnavailableError(
            f"Cannot listen on {host} port {port}: {error.strerror}.", "Choose another with --port or --host."
        ) from error


def tune_process() -> None:
    """Keep pauses short, for a process that answers requests while a job computes."""
    gc.freeze()
    gc.set_threshold(5000, 2, 500)
    sys.setswitchinterval(0.001)


def make_server(services: Services, options: ServerOptions | None = None) -> uvicorn.Server:
    """A server whose first request is as quick as the rest."""
    services.catalogue().prepare()
    load_predictor(services.workspace)
    settings = uvicorn.Config(
        create_app(services, options or ServerOptions()),
        log_config=None,
        access_log=False,
        server_header=False,
        ws_max_size=MAX_REQUEST_MEGABYTES * 2**20,
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(settings)
