"""Putting a tuned load model into service, for one school or for the library."""

from dataclasses import dataclass
from pathlib import Path

from motion.load.model import load_model
from runtime.files import write_atomically
from runtime.progress import track
from teach.load.moves import loads_in
from teach.load.serving import served_file, served_model
from teach.services import Services


@dataclass(frozen=True)
class Served:
    # None for the library.
    school: str | None
    trained_on: str
    rescored: int

    def describe(self) -> str:
        whom = f"The school {self.school}" if self.school else "Every school without a model of its own"
        return f"{whom} now gets loads from this model. {self.trained_on}"


def serve_model(services: Services, model: Path | None) -> Served:
    """None takes the tuned one away. The graph's loads are scored now, so that no request waits for them."""
    file = served_file(services.workspace, services.school)
    if model:
        write_atomically(file, load_model(model).to_bytes())
    else:
        file.unlink(missing_ok=True)
    loads = loads_in(services)
    rescored = sum(loads.current[key] != loads.stored[key] for key in track(loads.stored, "Scoring"))
    return Served(services.school, served_model(services).trained_on, rescored)
