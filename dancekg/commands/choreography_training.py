"""Training the model that choreographs."""

from typing import Annotated, Literal

import typer

from dancekg.commands.options import Aistpp, Output, Seed
from dancekg.output import JsonFlag, emit

app = typer.Typer(help="Train the model that choreographs.", no_args_is_help=True)


@app.command()
def train(
    aistpp: Aistpp,
    output: Output,
    quantiser: Annotated[
        Literal["principal", "k-means", "vq-vae"], typer.Option(help="What makes tokens.")
    ] = "principal",
    tokens: Annotated[int, typer.Option(min=8, max=1000, help="For each style.")] = 400,
    steps: Annotated[int, typer.Option(min=10, help="For the features, and again for the predictor.")] = 2000,
    mutation: Annotated[
        Literal["fixed", "random", "log-sigmoid"], typer.Option(help="Differential evolution's factor F.")
    ] = "fixed",
    budget: Annotated[int, typer.Option(min=0, help="Loss weights to try. 0 keeps the usual ones.")] = 30,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Learn figures and what follows what, then search for the loss weights. The test set is left out."""
    from motion.choreography.figures import read_split
    from motion.choreography.loss import LossWeights
    from motion.choreography.training.evaluation import search_loss_weights
    from motion.choreography.training.run import Quantiser, Settings, train_choreographer
    from motion.learning.search import Method
    from runtime.files import write_atomically

    split = read_split(aistpp)
    model = train_choreographer(split.training, Settings(Quantiser(quantiser), tokens, steps, seed))
    if budget:
        outcome = search_loss_weights(model, split, Method(f"de-{mutation}"), budget, seed)
        model = model.with_loss_weights(LossWeights(1, **outcome.best.values))
    write_atomically(output, model.to_bytes())
    result = {"file": output, "sequences": len(split.training), "loss_weights": model.loss_weights}
    emit(result, as_json, lambda: f"Wrote {output}, from {len(split.training):,} sequences of AIST++.")
