"""Copy the whole state between two databases of one format, SQLite or PostgreSQL, whatever its tables."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from runtime.progress import track

ROWS_AT_A_TIME = 500


@contextmanager
def snapshot(state: sa.Engine) -> Iterator[sa.Connection]:
    """A connection that sees the state as it is now, while others go on writing."""
    with state.connect() as connection:
        if _is_sqlite(connection):
            connection.exec_driver_sql("BEGIN")
        else:
            connection.execution_options(isolation_level="REPEATABLE READ")
        connection.execute(sa.text("SELECT version_num FROM alembic_version")).all()
        yield connection


def row_counts(connection: sa.Connection) -> dict[str, int]:
    return {
        table.name: connection.execute(sa.select(sa.func.count()).select_from(table)).scalar_one()
        for table in _tables(connection)
    }


def copy_state(source: sa.Connection, target: sa.Connection) -> None:
    """Replace every row of `target`, in its open transaction."""
    sqlite_side = source if _is_sqlite(source) else target
    # The SQLite side is ours alone. A PostgreSQL database may hold other programs' tables too.
    tables = _tables(sqlite_side)
    for table in reversed(tables):
        target.execute(table.delete())
    for table in track(tables, "Copying learners, tokens and reviews"):
        # JSON travels as text, which keeps its null apart from SQL's.
        chosen = [sa.cast(c, sa.Text).label(c.name) if _holds_json(c) else c for c in table.columns]
        untyped = (sa.column(c.name, None if _holds_json(c) else c.type) for c in table.columns)
        insert = sa.table(table.name, *untyped).insert()
        select = sa.select(*chosen).order_by(*table.primary_key).execution_options(yield_per=ROWS_AT_A_TIME)
        for rows in source.execute(select).partitions():
            target.execute(insert, [row._asdict() for row in rows])
        if (counter := table.autoincrement_column) is not None:
            _set_last_number(target, counter, _last_number(source, counter))


def _tables(connection: sa.Connection) -> list[sa.Table]:
    """Each after those that it refers to."""
    metadata = sa.MetaData()
    metadata.reflect(connection)
    return [table for table in metadata.sorted_tables if table.name != "alembic_version"]


def _last_number(connection: sa.Connection, column: sa.Column[int]) -> int:
    """The highest id that was ever given out, which may be that of a deleted row."""
    asked = (
        "SELECT seq FROM sqlite_sequence WHERE name = :table"
        if _is_sqlite(connection)
        else "SELECT pg_sequence_last_value(CAST(pg_get_serial_sequence(:table, :column) AS regclass))"
    )
    given = connection.scalar(sa.text(asked), {"table": column.table.name, "column": column.name})
    return max(given or 0, connection.scalar(sa.select(sa.func.max(column))) or 0)


def _set_last_number(connection: sa.Connection, column: sa.Column[int], number: int) -> None:
    # Never lower: ids that were given out after the backup are not given out again.
    last = max(number, _last_number(connection, column))
    names = {"table": column.table.name, "column": column.name, "last": last}
    if _is_sqlite(connection):
        connection.execute(sa.text("DELETE FROM sqlite_sequence WHERE name = :table"), names)
        connection.execute(sa.text("INSERT INTO sqlite_sequence VALUES (:table, :last)"), names)
    elif last:
        connection.execute(sa.text("SELECT setval(pg_get_serial_sequence(:table, :column), :last)"), names)


def _holds_json(column: sa.ColumnElement[object]) -> bool:
    return isinstance(column.type, sa.JSON)


def _is_sqlite(connection: sa.Connection) -> bool:
    return connection.dialect.name == "sqlite"
