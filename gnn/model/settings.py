"""Every setting of training. docs/models/link-prediction.md measures the switches."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    seed: int = 0

    # The network
    rules: int = 32  # for each relation and direction
    candidates: int = 64
    width: int = 32
    layers: int = 2
    heads: int = 2
    messages: bool = True
    dynamic_weights: bool = True
    node_attention: bool = True
    style_attention: bool = True
    global_attention: bool = True
    gamma: float = 0.6  # counts against similarity, in an edge's dynamic weight

    # Its training
    epochs: int = 20
    edges_an_epoch: int = 3000  # at most, however large the graph
    passes: float = 1.5  # over an epoch's queries
    batch: int = 64
    batches_a_step: int = 1  # whose gradients are averaged; workers share them out
    # Hide all edges between two entities together, for a benchmark that was split that way.
    hide_pairs: bool = False
    learning_rate: float = 0.015
    # These three suit a graph of up to 4,000 edges. A larger one is harder to learn by heart, and gets less.
    dropout: float = 0.2
    weight_decay: float = 0.3
    own_decay: float = 3.0  # of the weights that belong to one relation

    alignment_steps: int = 300
