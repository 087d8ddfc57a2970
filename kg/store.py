"""The graph database, Neo4j or embedded, through the official driver.

A store reaches either the library or what one school holds of its own, and never both.
"""

import logging
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

import neo4j
from neo4j import exceptions

import cypher
from runtime.errors import BadInputError, DatabaseError, UnavailableError
from runtime.files import require_room

Row = dict[str, Any]
Result = TypeVar("Result")

RETRY_SECONDS = 8

_OUTAGES = (exceptions.ServiceUnavailable, exceptions.SessionExpired)
_CHANGES = (
    *("nodes_created", "nodes_deleted", "relationships_created", "relationships_deleted"),
    *("properties_set", "labels_added", "labels_removed"),
)
_STRINGS_AND_COMMENTS = re.compile(
    r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|//[^\n]*|/\*.*?\*/""", re.S
)
_SCHEMA_WORDS = re.compile(
    r"(?<![.:$])(?<!\bas )\b(create|drop|alter|rename|grant|revoke)\b(?!\s*[:.])", re.I
)

# The driver logs each retry. A failure that lasts is raised, and explained then.
logging.getLogger("neo4j").setLevel(logging.CRITICAL)


@dataclass(frozen=True)
class Address:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None
    # The embedded database's folder. It numbers no commits, so its files are what shows a change.
    files: Path | None = None
    # A local database's folder. When its disk fills, it says only that the commit failed.
    home: Path | None = None


class UnscopedQueryError(Exception):
    """A fault in the code: the query would miss what the school holds, or write to the library."""

    def __init__(self, text: str) -> None:
        name = text.name if isinstance(text, cypher.Query) else text
        super().__init__(f"{name!r} has no twin in cypher/queries/school. Add one, or read the snapshot.")


class Transaction:
    def __init__(
        self, transaction: neo4j.ManagedTransaction | neo4j.Session, school: str | None = None
    ) -> None:
        self._transaction = transaction
        self.school = school

    def within(self, school: str | None) -> "Transaction":
        """The same transaction on another school, or with None on the library."""
        return Transaction(self._transaction, school)

    def begin_writing(self) -> "Transaction":
        """A school gets a new stamp with every change, by which readers know to read it again."""
        if self.school:
            self.run(cypher.query("stamp"), stamp=secrets.token_hex(8))
        return self

    def run(self, text: str, **parameters: Any) -> list[Row]:
        if self.school:
            text, parameters = _in_school(text), parameters | {"school": self.school}
        result = self._transaction.run(str(text), parameters)
        names = result.keys()
        return [dict(zip(names, record, strict=True)) for record in result]


class Store:
    def __init__(self, driver: neo4j.Driver, address: Address, school: str | None = None) -> None:
        self._driver = driver
        self.address = address
        self.school = school
        # Whether the last attempt to reach it failed.
        self.is_down = False
        # In a cluster, a read may go to a member that has yet to see this process's last write.
        self._bookmarks = driver.execute_query_bookmark_manager if address.uri.startswith("neo4j") else None

    @classmethod
    @contextmanager
    def connect(cls, address: Address) -> Iterator["Store"]:
        """A store whose schema is up to date."""
        with _explained(address):
            if not address.uri.startswith(("bolt", "neo4j")):
                raise exceptions.ConfigurationError("it is not a Bolt address.")
            driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.username, address.password),
                connection_timeout=10,
                max_transaction_retry_time=RETRY_SECONDS,
                initial_retry_delay=0.1,
                telemetry_disabled=True,
                notifications_min_severity="OFF",
            )
        with driver:
            with _explained(address):
                driver.verify_connectivity()
            store = cls(driver, address)
            store.migrate()
            yield store

    def for_school(self, school: str) -> "Store":
        return Store(self._driver, self.address, school)

    def read(self, text: str, **parameters: Any) -> list[Row]:
        with self._session(neo4j.READ_ACCESS) as session:
            # This takes one round trip and a managed transaction three, but only that is tried again.
            with suppress(*_OUTAGES, exceptions.TransientError):
                return Transaction(session, self.school).run(text, **parameters)
            return session.execute_read(lambda begun: Transaction(begun, self.school).run(text, **parameters))

    def version(self) -> object:
        """Differs from the last one if anything was committed since, and sometimes if nothing was."""
        # With no retry, so that an outage is known at once.
        with self._session() as session:
            session.run("RETURN 1").consume()
            bookmarks = session.last_bookmarks().raw_values
        return _stamps(self.address.files) if self.address.files else bookmarks or object()

    def write(self, text: str, **parameters: Any) -> list[Row]:
        return self.transact(lambda transaction: transaction.run(text, **parameters))

    def transact(self, work: Callable[[Transaction], Result]) -> Result:
        """Do all of `work` or none of it. After a passing failure it is called again."""
        self._require_room()
        with self._session() as session:
            return session.execute_write(lambda begun: work(Transaction(begun, self.school).begin_writing()))

    def run_typed(self, text: str, *, may_write: bool) -> tuple[list[Row], dict[str, int]]:
        """The rows of a query that a person typed, and how many things of each kind it changed."""
        if self.school:
            raise UnscopedQueryError(text)
        if may_write:
            self._require_room()
        with self._session() as session:
            try:
                if not may_write:
                    return _run_without_writing(session, text), {}
                result = session.run(text)
                rows, counters = result.data(), result.consume().counters
                return rows, {name: count for name in _CHANGES if (count := getattr(counters, name))}
            except (exceptions.ClientError, exceptions.DatabaseError) as error:
                raise BadInputError(f"The query failed: {error.message}", "Correct the Cypher.") from error

    def migrate(self) -> None:
        rows = self.read(cypher.query("schema_version"))
        version = cast(int, rows[0]["version"]) if rows else 0
        migrations = cypher.migrations()
        if version > max(migrations):
            raise UnavailableError(
                f"The graph has format {version}, from a later release.", "Upgrade DanceKG."
            )
        for number, statements in migrations.items():
            if number > version:
                for statement in statements:
                    self.write(statement)
                self.write(cypher.query("set_schema_version"), version=number)

    def _require_room(self) -> None:
        if self.address.home:
            require_room(self.address.home)

    @contextmanager
    def _session(self, access: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        with _explained(self.address):
            try:
                with self._driver.session(
                    database=self.address.database,
                    default_access_mode=access,
                    fetch_size=-1,
                    bookmark_manager=self._bookmarks,
                ) as session:
                    yield session
            except (*_OUTAGES, exceptions.DatabaseError, exceptions.TransientError) as error:
                self.is_down = isinstance(error, _OUTAGES)
                self._require_room()
                raise
            self.is_down = False


def _in_school(text: str) -> str:
    if not isinstance(text, cypher.Query) or text.in_school is None:
        raise UnscopedQueryError(text)
    return text.in_school


def _stamps(folder: Path) -> object:
    try:
        # On Windows, what os.scandir tells of a file that is open for writing is stale.
        return {
            file.name: (status.st_mtime_ns, status.st_size)
            for file in folder.iterdir()
            for status in [file.stat()]
        }
    except FileNotFoundError:
        return object()


def _run_without_writing(session: neo4j.Session, text: str) -> list[Row]:
    # The embedded database lets a read transaction write, so nothing is ever committed. It changes its
    # schema outside any transaction, even under EXPLAIN, so such a statement is not sent at all.
    if not _SCHEMA_WORDS.search(_STRINGS_AND_COMMENTS.sub(" ", text)):
        with session.begin_transaction() as transaction:
            result = transaction.run(text)
            rows, wrote = result.data(), result.consume().counters.contains_updates
            transaction.rollback()
        if not wrote:
            return rows
    raise BadInputError("This query would change the graph.", "Add --write if you mean it to.")


@contextmanager
def _explained(address: Address) -> Iterator[None]:
    try:
        yield
    except exceptions.AuthError as error:
        raise DatabaseError(
            f"The database at {address.uri} refused the password of user {address.username!r}.",
            "Check NEO4J_USERNAME and NEO4J_PASSWORD.",
        ) from error
    except _OUTAGES as error:
        raise DatabaseError(
            f"The database at {address.uri} is down or cannot be reached.", "Start it, or correct NEO4J_URI."
        ) from error
    except exceptions.ConfigurationError as error:
        raise BadInputError(
            f"NEO4J_URI cannot be used: {error}", "Give an address such as neo4j://localhost:7687."
        ) from error
    except exceptions.Neo4jError as error:
        missing = "DatabaseNotFound" in (error.code or "")
        fix = "Correct NEO4J_DATABASE." if missing else "Check the database's log and free disk space."
        raise DatabaseError(f"The database at {address.uri} failed: {error.message}", fix) from error
