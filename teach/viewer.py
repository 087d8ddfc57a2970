"""On whose behalf private records are read and written."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from runtime.workspace import Workspace

# Among a learner's outputs, where the videos that they sent are kept for longer than the rest.
TAKES_FOLDER = "takes"


@dataclass(frozen=True)
class Viewer:
    # One teacher or app, whatever its tokens.
    account: str
    # Set for a student, who sees only their own records among the account's.
    learner: str | None = None
    # False for a student who has come by his own link: only his teacher's word changes his mastery.
    may_score: bool = True

    @property
    def folder_name(self) -> str:
        return (self.learner or "own").replace(":", "-")

    def outputs(self, workspace: "Workspace") -> Path:
        """The folder of the files that jobs made for this viewer."""
        return workspace.folder("outputs") / self.account / self.folder_name


# Whoever can read the workspace: the command line, and the owner's token.
OWNER = Viewer("owner")
