"""A folder of train.tsv, valid.tsv and test.tsv, and whatever more it tells of entities and counts."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gnn.data.charts import CHART_WIDTH
from gnn.data.graph import NO_LEVEL, Array, Graph, HeldOut
from gnn.data.similarity import nearest_entities, unit_rows
from gnn.data.splitting import lots
from kg.ontology import EntityClass
from runtime.errors import BadInputError, LimitError
from runtime.files import read_text, require_file
from runtime.text_encoder import DIMENSIONS, encode_texts
from runtime.workspace import Workspace

MAX_MEGABYTES = 200
MAX_ENTITIES = 200_000
MAX_RELATIONS = 1_000
# Degrees are held for every entity under every relation.
MAX_PRODUCT = 20_000_000
PARTS = ("train", "valid", "test")
VECTOR_MODALITIES = ("skeleton", "image")


@dataclass(frozen=True)
class Benchmark:
    graph: Graph  # training edges and levels only
    validation: HeldOut
    test: HeldOut


def read_benchmark(folder: Path, workspace: Workspace, relations: Sequence[str] | None = None) -> Benchmark:
    """`relations` are those of the graph that the model was trained on, when that is another one."""
    train, valid, test = (dict.fromkeys(_rows(folder / f"{part}.tsv", 3)) for part in PARTS)
    # A row that is also in a later part would be an answer given away.
    parts = [
        [row for row in train if row not in valid and row not in test],
        list(valid.keys() - test),
        list(test),
    ]
    for name, rows in zip(PARTS, parts, strict=True):
        if not rows:
            raise BadInputError(
                f"{folder / name}.tsv holds no edge of its own.",
                "Give each of the three files its own edges.",
            )
    ids = sorted({entity for rows in parts for head, _, tail in rows for entity in (head, tail)})
    named = sorted({relation for rows in parts for _, relation, _ in rows})
    if len(ids) > MAX_ENTITIES or len(named) > MAX_RELATIONS or len(ids) * len(named) > MAX_PRODUCT:
        raise LimitError(
            f"{folder} has {len(ids):,} entities and {len(named):,} relations; "
            f"the limits are {MAX_ENTITIES:,} and {MAX_RELATIONS:,}, and {MAX_PRODUCT:,} for their product.",
            "Check that the columns are head, relation, tail, or evaluate a part of the graph.",
        )
    if relations is not None and (new := sorted(set(named) - set(relations))):
        raise BadInputError(
            f"{folder} has relations that the training graph lacks, such as {new[0]}.",
            "Train on a graph that has all its relations.",
        )
    named = list(relations or named)
    entity_of, relation_of = ({name: number for number, name in enumerate(names)} for names in (ids, named))
    edges = [np.array([(entity_of[h], relation_of[r], entity_of[t]) for h, r, t in sorted(p)]) for p in parts]

    level_of = _column(folder / "entity_level.tsv")
    level_names = sorted(set(level_of.values()))
    levels = np.array([level_names.index(level_of[e]) if e in level_of else NO_LEVEL for e in ids])
    part_of = np.digitize(lots(ids), [0.6, 0.8])
    train_levels, valid_levels, test_levels = (np.where(part_of == p, levels, NO_LEVEL) for p in range(3))

    modalities = _modalities(ids, _column(folder / "entity_text.tsv"), workspace)
    for name in VECTOR_MODALITIES:
        modalities |= _vectors(name, ids, folder / f"entity_{name}.tsv")
    class_of, known = (
        _column(folder / "entity_class.tsv"),
        {name.lower(): n for n, name in enumerate(EntityClass)},
    )
    classes = np.array([known.get(class_of.get(entity, "").lower(), 0) for entity in ids])
    graph = Graph(
        ids,
        named,
        level_names,
        edges[0],
        _counts(sorted(parts[0]), folder / "train_count.tsv"),
        classes,
        classes,
        np.ones((len(named), len(known), len(known)), bool),
        train_levels,
        modalities,
        *nearest_entities(modalities, classes),
        *_charts(ids, folder / "entity_chart.tsv"),
    )
    return Benchmark(graph, HeldOut(edges[1], valid_levels), HeldOut(edges[2], test_levels))


def _modalities(ids: list[str], text_of: dict[str, str], workspace: Workspace) -> dict[str, Array]:
    described = [number for number, entity in enumerate(ids) if entity in text_of]
    if not described:
        return {}
    texts = np.zeros((len(ids), DIMENSIONS), np.float32)
    texts[described] = encode_texts([text_of[ids[number]] for number in described], workspace)
    return {"text": texts}


def _vectors(name: str, ids: list[str], path: Path) -> dict[str, Array]:
    present, rows = _number_rows(ids, path)
    if not len(present):
        return {}
    vectors = np.zeros((len(ids), rows.shape[1]), np.float32)
    vectors[present] = rows
    return {name: unit_rows(vectors)}


def _charts(ids: list[str], path: Path) -> tuple[Array, Array]:
    present, rows = _number_rows(ids, path)
    if rows.size != len(present) * CHART_WIDTH:
        raise BadInputError(f"{path} does not have {CHART_WIDTH} numbers a row.", "Freeze the graph again.")
    return present, rows


def _number_rows(ids: list[str], path: Path) -> tuple[Array, Array]:
    """The entities that the file lists, and their rows."""
    numbers_of = _column(path)
    present = np.flatnonzero([entity in numbers_of for entity in ids])
    return present, _numbers([numbers_of[ids[number]].split() for number in present], path)


def _counts(edges: list[tuple[str, ...]], path: Path) -> Array:
    count_of = {row[:3]: row[3] for row in _rows(path, 4)} if path.exists() else {}
    return _numbers([count_of.get(edge, "0") for edge in edges], path).clip(min=0)


def _numbers(cells: Sequence[object], path: Path) -> Array:
    try:
        return np.asarray_chkfinite(cells, np.float32)
    except ValueError as error:
        raise BadInputError(
            f"{path} has a value that is no number, or rows of unlike length.", "Freeze the graph again."
        ) from error


def fingerprint_of(folder: Path) -> str:
    """The same for two folders whose .tsv files are the same."""
    digest = hashlib.sha256()
    for file in sorted(folder.glob("*.tsv")):
        with file.open("rb") as content:
            digest.update(file.name.encode() + hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()[:16]


def _column(path: Path) -> dict[str, str]:
    return {row[0]: row[1] for row in _rows(path, 2) if row[1]} if path.exists() else {}


def _rows(path: Path, width: int) -> list[tuple[str, ...]]:
    require_file(path, MAX_MEGABYTES)
    rows = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        row = tuple(cell.strip() for cell in line.split("\t", width - 1))
        if len(row) != width or (width == 3 and (not all(row) or "\t" in row[2])):
            columns = ("an entity and its value", "head, relation and tail", "an edge and its count")[
                width - 2
            ]
            raise BadInputError(
                f"{path}, line {number}, is not {width} cells.", f"Give {columns}, between tabs."
            )
        if [cell.lower() for cell in row] != ["head", "relation", "tail"]:
            rows.append(row)
    return rows
