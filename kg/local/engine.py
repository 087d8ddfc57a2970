"""What differs between the two servers that can run locally."""

import socket
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Ports:
    bolt: int
    http: int


class Engine(Protocol):
    name: str
    username: str
    usual_ports: Ports

    def prepare(self, home: Path, password_file: Path, ports: Ports) -> list[str]:
        """Install and configure the server in `home`, and return the command that runs it."""


def free_ports(wanted: Ports) -> Ports:
    """The wanted ports where they are free, and others where they are taken or 0."""
    with socket.socket() as bolt, socket.socket() as http:
        for listener, port in ((bolt, wanted.bolt), (http, wanted.http)):
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                listener.bind((LOOPBACK, port))
            except OSError:
                listener.bind((LOOPBACK, 0))
        return Ports(bolt.getsockname()[1], http.getsockname()[1])
