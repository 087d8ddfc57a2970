"""`dancekg freeze`: a workspace's graph as a benchmark folder."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gnn.data.benchmark_folder import PARTS, VECTOR_MODALITIES, fingerprint_of
from gnn.data.export import CLASSES, Material, entity_texts, graph_of
from gnn.data.graph import NO_LEVEL
from gnn.data.splitting import EDGE_SHARE, edge_lots
from runtime.errors import BadInputError

# Ingesting names these after their style and move, which would give test edges away.
_UNNAMED_KINDS = ("recording", "phrase")


@dataclass(frozen=True)
class Frozen:
    entities: int
    train: int
    valid: int
    test: int
    fingerprint: str

    def describe(self) -> str:
        return (
            f"Froze {self.entities:,} entities, with {self.train:,} training, {self.valid:,} validation "
            f"and {self.test:,} test edges. Fingerprint: {self.fingerprint}."
        )


def freeze_graph(material: Material, folder: Path) -> Frozen:
    if folder.exists() and any(folder.iterdir()):
        raise BadInputError(f"{folder} is not empty.", "Name a new folder.")
    graph = graph_of(material)
    ids, linked = graph.ids, np.unique(graph.edges[:, [0, 2]]).tolist()
    part_of = np.digitize(edge_lots(graph), [2 * EDGE_SHARE, EDGE_SHARE])
    sizes = np.bincount(part_of, minlength=len(PARTS)).tolist()
    if not all(sizes):
        raise BadInputError(f"{len(graph.edges)} edges are too few to split three ways.", "Import more.")
    folder.mkdir(parents=True, exist_ok=True)

    def write(name: str, rows: Iterable[Iterable[str]]) -> None:
        # A tab or a line break in a name would start a cell or a row.
        lines = ["\t".join(" ".join(cell.split()) for cell in row) + "\n" for row in rows]
        if lines:
            (folder / f"{name}.tsv").write_text("".join(lines), encoding="utf-8", newline="")

    triples = [(ids[head], graph.relations[relation], ids[tail]) for head, relation, tail in graph.edges]
    for number, part in enumerate(PARTS):
        write(part, (triples[edge] for edge in np.flatnonzero(part_of == number)))
    counted = np.flatnonzero((part_of == 0) & (graph.counts > 0))
    write("train_count", ((*triples[edge], f"{graph.counts[edge]:.0f}") for edge in counted))
    texts = entity_texts(material.snapshot, _UNNAMED_KINDS)
    write("entity_text", ((ids[n], texts[ids[n]]) for n in linked if ids[n] in texts))
    write("entity_class", ((ids[n], CLASSES[graph.classes[n]]) for n in linked))
    levels = ((ids[n], graph.level_names[graph.levels[n]]) for n in linked if graph.levels[n] != NO_LEVEL)
    write("entity_level", levels)
    for name in graph.modalities.keys() & VECTOR_MODALITIES:
        rows = graph.modalities[name]
        write(
            f"entity_{name}",
            ((ids[n], " ".join(f"{x:.3f}" for x in rows[n])) for n in linked if rows[n].any()),
        )
    write(
        "entity_chart",
        (
            (ids[n], " ".join(f"{x:.3g}" for x in row))
            for n, row in zip(graph.charted, graph.charts, strict=True)
        ),
    )
    return Frozen(len(linked), sizes[0], sizes[1], sizes[2], fingerprint_of(folder))
