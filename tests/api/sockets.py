import json
from contextlib import contextmanager

from websockets.sync.client import connect


class Socket:
    """A graphql-transport-ws client."""

    def __init__(self, wire):
        self.wire = wire

    def send(self, kind, **message):
        self.wire.send(json.dumps({"type": kind, **message}))

    def receive(self):
        return json.loads(self.wire.recv(timeout=60))

    def follow(self, query, **variables):
        """Each payload of one operation, with errors in the form of an answer."""
        self.send("subscribe", id="1", payload={"query": query, "variables": variables})
        while (message := self.receive())["type"] == "next":
            yield message["payload"]
        if message["type"] == "error":
            yield {"errors": message["payload"]}


@contextmanager
def socket_to(graphql, role, origin=None):
    url = f"ws://{graphql.http.base_url.netloc.decode()}/graphql"
    with connect(url, subprotocols=["graphql-transport-ws"], origin=origin, proxy=None) as wire:
        socket = Socket(wire)
        socket.send("connection_init", payload={"Authorization": f"Bearer {graphql.secrets.get(role, role)}"})
        assert socket.receive()["type"] == "connection_ack"
        yield socket
