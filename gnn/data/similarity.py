"""Which entities resemble which, by their texts, skeletons or edges. Every result is sparse."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from gnn.data.graph import Array

TEXT_NEIGHBOURS = 24
# Texts are compared within runs of this many entities, in the order of their ids: class, style, name.
TEXT_BLOCK = 4096
# An entity with more edges of one relation than this says little of any two of its neighbours.
HUB_DEGREE = 512
WEIGHTINGS = 3


class Analogy(NamedTuple):
    """How much each entity (column) says about another (row), and the same matrix transposed."""

    forward: sparse.csr_array
    backward: sparse.csr_array

    @classmethod
    def of(cls, forward: sparse.csr_array) -> "Analogy":
        return cls(forward, forward.T.tocsr())


def matrix_of(rows: Array, columns: Array, weights: Array, shape: tuple[int, ...]) -> sparse.csr_array:
    """With the same types as every other, so that no product has to convert a large one first."""
    return sparse.csr_array((weights.astype(np.float32), np.array([rows, columns], np.int32)), shape)


def unit_rows(vectors: Array) -> Array:
    unit: Array = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    return unit


def centred(rows: Array, groups: Array) -> Array:
    members = sparse.csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))))
    offsets: Array = rows - (members @ rows / members.sum(1).clip(min=1)[:, None])[groups]
    return offsets


def nearest_entities(modalities: dict[str, Array], classes: Array) -> tuple[Array, Array]:
    """By skeleton for an entity that has one, and by text for the rest."""
    alike, alikeness = nearest_texts(modalities.get("text"), classes)
    if (skeletons := modalities.get("skeleton")) is None:
        return alike, alikeness
    moving, cosines = nearest_texts(skeletons, classes)
    if alike.size:
        still = ~skeletons.any(1)
        moving[still], cosines[still] = alike[still], alikeness[still]
    return moving, cosines


def nearest_texts(texts: Array | None, classes: Array) -> tuple[Array, Array]:
    """Each entity's nearest texts within its class, and their cosines: (entities, neighbours)."""
    alike = np.zeros((len(classes), 0 if texts is None else TEXT_NEIGHBOURS), np.int64)
    alikeness = np.zeros(alike.shape, np.float32)
    if texts is None:
        return alike, alikeness
    for entity_class in np.unique(classes):
        members = np.flatnonzero((classes == entity_class) & texts.any(1))
        for start in range(0, len(members), TEXT_BLOCK):
            block = members[start : start + TEXT_BLOCK]
            centred = unit_rows(texts[block] - texts[block].mean(0))
            cosines = centred @ centred.T
            np.fill_diagonal(cosines, 0)
            count = min(TEXT_NEIGHBOURS, len(block))
            nearest = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
            alike[block, :count] = block[nearest]
            alikeness[block, :count] = np.take_along_axis(cosines, nearest, 1).clip(min=0)
    return alike, alikeness


def neighbour_analogies(alike: Array, alikeness: Array) -> list[Analogy]:
    """WEIGHTINGS of each entity's nearest, from a broad one to a sharp one."""
    rows = np.arange(len(alike)).repeat(alike.shape[1])
    analogies = []
    for power, as_shares in ((4, False), (4, True), (12, True)):
        weights = alikeness**power * (alikeness**power > 1e-6)
        weights = (weights / weights.sum(1, keepdims=True).clip(min=1e-9) if as_shares else weights).ravel()
        kept = weights > 0
        analogies.append(
            Analogy.of(matrix_of(rows[kept], alike.ravel()[kept], weights[kept], (len(alike),) * 2))
        )
    return analogies


def peer_analogies(edges: sparse.csr_array) -> list[Analogy]:
    """WEIGHTINGS of how much the tails of one head say about those of another."""
    edges = edges.copy()
    edges.data[np.bincount(edges.indices)[edges.indices] > HUB_DEGREE] = 0
    edges.eliminate_zeros()
    overlaps = edges @ edges.T
    degrees, lengths = np.diff(edges.indptr).astype(np.float32), np.diff(overlaps.indptr)
    rows, columns = np.arange(len(degrees), dtype=np.int32).repeat(lengths), overlaps.indices
    squares = overlaps.data**2 / (degrees.repeat(lengths) * degrees[columns]) * (rows != columns)

    def matrix(weights: Array) -> sparse.csr_array:
        return sparse.csr_array((weights, columns, overlaps.indptr), overlaps.shape)

    def shares(weights: Array) -> Analogy:
        # The cosines are symmetric, which spares a transposition.
        totals = matrix(weights).sum(1).clip(min=1e-6)
        return Analogy(matrix(weights / totals.repeat(lengths)), matrix(weights / totals[columns]))

    fourths = squares * squares
    return [Analogy(matrix(fourths), matrix(fourths)), shares(squares), shares(fourths * fourths)]
