"""Gradient descent for the graph network: with labels, and before that without."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from motion.recognition.augment import varied
from motion.recognition.examples import Take, draw, pick, windows
from motion.recognition.features import FPS, channels
from motion.recognition.labels import MOVES_A_STYLE, STYLES, UNKNOWN
from motion.recognition.network import FEATURES, GraphNetwork
from runtime.progress import task
from runtime.registry import device

BATCH = 80


def descend(
    model: nn.Module,
    loss_of_a_batch: Callable[[], Tensor],
    steps: int,
    rate: float,
    doing: str,
    *,
    muon: bool = False,
) -> None:
    """By AdamW. With `muon`, the matrices go by Muon, which takes fewer and dearer steps."""
    model.to(device()).train()
    learning = [p for p in model.parameters() if p.requires_grad]
    matrices = [p for p in learning if muon and p.ndim == 2 and min(p.shape) >= 16]
    rest = [p for p in learning if all(p is not matrix for matrix in matrices)]
    optimisers: list[torch.optim.Optimizer] = [torch.optim.AdamW(rest, rate, weight_decay=0.05, fused=True)]
    if matrices:
        optimisers.append(torch.optim.Muon(matrices, rate, 0.05, ns_steps=4, adjust_lr_fn="match_rms_adamw"))
    schedules = [
        torch.optim.lr_scheduler.OneCycleLR(each, rate, total_steps=steps, pct_start=0.15)
        for each in optimisers
    ]
    # Without the processor's own bfloat16 products, that type is slower than float32.
    native = device() == "cpu" and torch.cpu._is_avx512_bf16_supported()
    with task(doing, steps) as progress:
        for _ in range(steps):
            with torch.autocast("cpu", torch.bfloat16, enabled=native):
                loss = loss_of_a_batch()
            model.zero_grad()
            torch.autograd.backward(loss)
            for optimiser, schedule in zip(optimisers, schedules, strict=True):
                optimiser.step()
                schedule.step()
            progress.advance(note=f"loss {loss.item():.2f}")
    model.eval()


def fit_network(
    network: GraphNetwork,
    known: Sequence[Take],
    unknown: Sequence[Take],
    steps: int,
    rng: np.random.Generator,
) -> None:
    def loss() -> Tensor:
        batch, labels = draw(known, unknown, BATCH, int(rng.choice([3, 4, 5])) * FPS, rng)
        logits = network(torch.from_numpy(batch).to(device())).float()
        classes = torch.from_numpy(labels).to(device())
        styles = logits[:, :UNKNOWN].view(-1, len(STYLES), MOVES_A_STYLE + 1).logsumexp(dim=-1)
        styles = torch.cat([styles, logits[:, UNKNOWN:]], dim=1)
        return nn.functional.cross_entropy(
            logits, classes, label_smoothing=0.1
        ) + nn.functional.cross_entropy(styles, classes // (MOVES_A_STYLE + 1))

    descend(network, loss, steps, 6e-3, "Training the graph network")


def pretrain(network: GraphNetwork, takes: Sequence[Take], steps: int, rng: np.random.Generator) -> None:
    """Two overlapping stretches of a take, on different bodies and cameras, must find each other."""
    projection = nn.Linear(2 * FEATURES, 128)
    pairs = BATCH // 2

    def loss() -> Tensor:
        stretch = windows(pick(takes, pairs, rng), 5 * FPS, rng)
        views = channels(varied(np.concatenate([stretch[:, :-FPS], stretch[:, FPS:]]), rng))
        points = nn.functional.normalize(projection(network.features(torch.from_numpy(views).to(device()))))
        likeness = (points[:pairs] @ points[pairs:].T).float() / 0.15
        own = torch.arange(pairs, device=device())
        return nn.functional.cross_entropy(likeness, own) + nn.functional.cross_entropy(likeness.T, own)

    descend(nn.ModuleList([network, projection]), loss, steps, 4e-3, "Pretraining without labels")
