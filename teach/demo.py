"""A workspace to try things in: the starter curriculum, and a model trained on it."""

from dataclasses import dataclass

from gnn.training_run import TrainingReport, train_workspace
from ingest.syllabus.feed import starter_feed
from teach.ingesting import IngestSummary, ingest_feeds
from teach.services import Services


@dataclass(frozen=True)
class Demo:
    ingest: IngestSummary
    training: TrainingReport

    def describe(self) -> str:
        return f"{self.ingest.describe()}\n{self.training.describe()}"


def prepare_demo(services: Services) -> Demo:
    """Both steps return at once when nothing has changed."""
    return Demo(ingest_feeds(services, [starter_feed()]), train_workspace(services.store, services.workspace))
