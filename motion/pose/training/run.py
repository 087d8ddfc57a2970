"""Training the refiner on AIST++ as a simulated camera sees it."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.optim.lr_scheduler import LambdaLR

from motion.learning.training.loop import train_loop
from motion.learning.training.muon import Muon
from motion.pose.features import describe
from motion.pose.network import Estimate
from motion.pose.training.bodies import TEST_DANCERS, VALIDATION_DANCERS, Repertoire, read_bodies
from motion.pose.training.filming import film
from motion.pose.training.refiner import Refiner
from motion.skeleton import Array
from runtime.files import write_atomically
from runtime.model_file import model_bytes
from runtime.registry import device

CLIPS, _FRAMES = 48, 64
_RATE, _WARM_UP_STEPS = 3e-3, 40


@dataclass(frozen=True)
class Trained:
    weights: Path
    steps: int
    finished: bool
    validation_mm: float

    def describe(self) -> str:
        result = (
            f"Wrote {self.weights} after {self.steps} steps: {self.validation_mm} mm on validation dancers."
        )
        return result if self.finished else f"{result} Run the same command again to go on."


def _distance(estimated: Tensor, true: Tensor) -> Tensor:
    return ((estimated - true).square().sum(dim=-1) + 1e-6).sqrt().mean()


def _loss(estimate: Estimate, truth: Estimate) -> Tensor:
    return (
        _distance(estimate.joints, truth.joints)
        + 1.5 * _distance(estimate.joints.diff(dim=1), truth.joints.diff(dim=1))
        + 0.15 * _distance(estimate.up, truth.up)
        + 0.6 * _distance(estimate.step, truth.step)
        + 0.15 * _distance(estimate.clearance, truth.clearance)
        + 0.01 * binary_cross_entropy_with_logits(estimate.planted, truth.planted)
    )


def _batch(repertoire: Repertoire, clips: int) -> tuple[Tensor, Estimate]:
    observed, truth = film(repertoire.draw(clips, _FRAMES))
    return torch.from_numpy(describe(observed)[0]).to(device()), Estimate(
        *(part.to(device()) for part in truth)
    )


def train_refiner(
    aistpp: Path, weights: Path, steps: int, seconds: float | None = None, clips: int = CLIPS
) -> Trained:
    """Stops after `seconds`, and goes on from its checkpoint beside `weights` when it is run again."""
    training = read_bodies(aistpp, lambda dancer: dancer not in TEST_DANCERS | VALIDATION_DANCERS)
    return fit(training, read_bodies(aistpp, VALIDATION_DANCERS.__contains__), weights, steps, seconds, clips)


def fit(
    training: list[Array],
    validation: list[Array],
    weights: Path,
    steps: int,
    seconds: float | None,
    clips: int = CLIPS,
) -> Trained:
    torch.manual_seed(0)
    refiner = Refiner().to(device())
    check, answers = _batch(Repertoire(validation), 4 * clips)
    matrices = [p for p in refiner.blocks.parameters() if p.ndim == 2]
    others = [p for p in refiner.parameters() if all(p is not matrix for matrix in matrices)]
    optimizers = [
        Muon(matrices, _RATE, weight_decay=0.02),
        torch.optim.AdamW(others, _RATE, betas=(0.9, 0.98), weight_decay=0, fused=True),
    ]
    repertoire = Repertoire(training)
    # A short run would otherwise end before it had warmed up.
    warm_up = min(_WARM_UP_STEPS, max(4, steps / 3))

    def backward(step: int) -> float:
        torch.manual_seed(1 + step)
        features, truth = _batch(repertoire, clips)
        loss = _loss(refiner(features), truth)
        torch.autograd.backward(loss)
        return loss.item()

    def schedule(optimizer: torch.optim.Optimizer, done: int) -> LambdaLR:
        optimizer.param_groups[0]["initial_lr"] = _RATE
        return LambdaLR(
            optimizer,
            lambda step: min((step + 1) / warm_up, 1, (steps - step) / (0.7 * steps)),
            done - 1,
        )

    checkpoint, doing = weights.with_suffix(".checkpoint"), "Training the pose refiner"
    done = train_loop(
        refiner,
        backward,
        optimizers,
        schedule,
        steps,
        doing,
        clip=0.5,
        checkpoint=checkpoint,
        seconds=seconds,
    )
    learned = {name: value.half().cpu().numpy() for name, value in refiner.state_dict().items()}
    write_atomically(weights, model_bytes(learned))
    with torch.inference_mode():
        error = _distance(refiner.eval()(check).joints, answers.joints)
    return Trained(weights, done, done >= steps, round(1000 * float(error), 1))
