"""So that no benchmark rots, each runs to its end at its tiny size."""

import multiprocessing
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.workbench import DANCEKG
from tests.benchmarks.running import run_script
from tests.conftest import empty, need, settings_for

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
RUNS = [
    "api_fuzz",
    "api_speed",
    "ask",
    "beats {aistpp}",
    "charts {data}",
    "choreography {aistpp}",
    "choreography_ablation {aistpp} fusion {data}/aistpp/audio_features",
    "choreography_control",
    "choreography_speed",
    "compare {aistpp} --every 1",
    "drawn",
    "every_interface commands",
    "ingest_speed peer",
    "installs",
    "kills",
    "link_prediction {frozen}",
    "link_prediction_ablations {frozen} baselines",
    "link_prediction_charts {frozen}",
    "link_prediction_levels {frozen}",
    "link_prediction_peer race {frozen} --trial 0",
    "link_prediction_phrases {aistpp}",
    "link_prediction_pictures {aistpp}",
    "link_prediction_search {frozen}",
    "link_prediction_speed",
    "load {aistpp} --data {data}",
    "load_ablation {aistpp} {scratch}/results.json",
    "load_levels",
    "load_search {aistpp} {scratch}",
    "load_speed {aistpp}",
    "notes",
    "planning",
    "pose_accuracy {aistpp} --split validation",
    "pose_speed {data}/video/gJS_sBM_d01_mJS0_ch04_512x288.mp4",
    "recognition {aistpp} validation phrases --other {data}/bvh --runs {scratch}",
    "recognition_frames {aistpp} {data}/video",
    "recognition_speed {aistpp}",
    "reference_matching {aistpp} --other {data}/bvh --runs {scratch}",
    "restrictions",
    "routines",
    "schools",
    "shared_song {data}/music",
    "sheet_speed",
    "textbooks",
    "textbooks_recall",
    "video_linking {data}",
    "web",
]
NEEDS = {"api_speed": ("npm",), "web": ("chromium",)}
# The rest borrow the tests' embedded database. None is for those that have to start their own.
DATABASES = {"api_speed": "neo4j", "ingest_speed": "neo4j", "kills": None, "schools": None}
SCRIPTS = sorted(file.stem for file in BENCHMARKS.glob("*.py") if '"__main__"' in file.read_text())
REPEATED = "gBR_sBM_*_ch01.pkl"
PAIRED = ("gJS_sBM_cAll_d01_mJS0_ch04", "gHO_sBM_cAll_d21_mHO5_ch02")


@pytest.fixture(scope="module")
def processes():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(
        [
            "torch._dynamo",
            "sklearn.linear_model",
            "sentence_transformers",
            "api.server",
            "tests.benchmarks.running",
        ]
    )
    return context


@pytest.fixture(scope="module")
def aistpp(shared_data, tmp_path_factory):
    """A few takes of every dancer."""
    folder = tmp_path_factory.mktemp("aistpp")
    subprocess.run([sys.executable, shared_data.parent / "tools" / "unpack_aistpp.py", folder], check=True)
    for kind, every in (("sBM", 17), ("sFM", 3)):
        for number, file in enumerate(sorted(folder.glob(f"motions/*_{kind}_*"))):
            if number % every and file.stem not in PAIRED and not file.match(REPEATED):
                file.unlink()
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def frozen(aistpp, shared_data, tmp_path_factory, database_servers):
    folder = tmp_path_factory.mktemp("frozen")
    waltz = shared_data / "notes" / "ballroom-guide" / "standard" / "waltz"
    settings = {name: value for name, value in os.environ.items() if not name.startswith("DANCEKG_")}
    settings |= settings_for(empty(database_servers("embedded").address())) | {"DANCEKG_HOME": "home"}
    for arguments in (["ingest", "notes", waltz], ["ingest", "aistpp", aistpp], ["freeze", "graph"]):
        subprocess.run([DANCEKG, *arguments], cwd=folder, env=settings, check=True)
    return folder / "graph"


def test_no_benchmark_is_left_out():
    assert set(SCRIPTS) == {line.split()[0] for line in RUNS} | {"full_disk"}


def test_the_full_disk_trial_runs_to_its_end():
    need("unshare")
    # Only these processes see the disk that it mounts.
    command = ["unshare", "--map-root-user", "--mount", sys.executable, BENCHMARKS / "full_disk.py", "--tiny"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("line", RUNS, ids=lambda line: line.split()[0])
def test_it_runs_to_its_end(line, processes, database_servers, shared_cache, request, tmp_path):
    name, *words = line.split()
    script, log = BENCHMARKS / f"{name}.py", tmp_path / "log"
    need(*NEEDS.get(name, ()))
    if "DANCEKG_TEST_DATA" in script.read_text() or name == "textbooks_recall":
        request.getfixturevalue("shared_data")
    fixtures = {"data": "shared_data", "scratch": "tmp_path", "aistpp": "aistpp", "frozen": "frozen"}
    folders = {each: request.getfixturevalue(fixtures[each]) for each in fixtures if f"{{{each}}}" in line}
    arguments = [*(word.format_map(folders) for word in words), "--tiny"]
    engine = DATABASES.get(name, "embedded")
    lent = engine and (database_servers(engine).address(), shared_cache)
    process = processes.Process(target=run_script, args=(script, arguments, dict(os.environ), log, lent))
    process.start()
    process.join()
    assert process.exitcode == 0 and log.read_text().strip(), log.read_text()[-3000:]
