"""What each release stored opens whole, both as it lay on disk and from its backup."""

import json
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

RELEASES = sorted(Path(__file__).parent.glob("*.tar.xz"))


@pytest.mark.parametrize("release", [file.name.removesuffix(".tar.xz") for file in RELEASES])
@pytest.mark.parametrize("form", ["folder", "backup"])
def test_the_workspace_of_a_release_opens_whole(release, form, run, tmp_path):
    with tarfile.open(Path(__file__).with_name(f"{release}.tar.xz")) as kept:
        kept.extractall(tmp_path, filter="data")
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        held = json.loads(backup.read("manifest.json"))["contents"]
    if form == "backup":
        shutil.rmtree(tmp_path / "home")

    def ask(*arguments):
        return run(*arguments, "--json").json

    ask("db", "start")
    try:
        if form == "backup":
            ask("restore", tmp_path / "backup.zip")
        now = ask("backup", tmp_path / "now.zip")
        assert all(now[part] == held[part] for part in ("nodes", "links", "files"))
        assert now["rows"].items() >= held["rows"].items()

        again = ask("ingest", "syllabus", tmp_path / "studio.csv")
        assert (again["created"], again["updated"], again["removed"]) == (0, 0, 0)
        assert ask("cypher", "MATCH (m:Move) WHERE m.name CONTAINS 'Spin' RETURN m.name AS name") == [
            {"name": "Natural Spin Turn"}
        ]
        assert ask("cypher", "MATCH (n:Note) RETURN n.on.year AS year") == [{"year": 2027}]
        assert ask("predict", "Open Walk")
        assert ask("compare", tmp_path / "whisk.npz", "Whisk")["score"] > 90
        assert ask("review", "list")
        assert [token["name"] for token in ask("token", "list")] == ["tutoring app"]
        assert "Steady" in json.dumps(ask("learner", "history", "Test Learner"))
        assert "no jumps" in json.dumps(ask("learner", "show", "Test Learner"))
        assert len(ask("class", "list")[0]["members"]) == 1
        assert "Natural Spin Turn" in json.dumps(ask("plans", "show", ask("plans", "list")[0]["id"]))
        ask("routine", "export", ask("routine", "list")[0]["id"], "-o", tmp_path / "routine.npz")
        assert (tmp_path / "routine.npz").exists()
    finally:
        run("db", "stop")
