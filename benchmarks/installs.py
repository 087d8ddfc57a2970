"""Install DanceKG from a wheel and from a git URL, and run the demo with each, away from the checkout.

python benchmarks/installs.py python3.11 python3.12 [--uv PATH]

Each Python gets a new environment. uv fills it with the dependencies, which is quick, and pip installs
DanceKG. One of the two forms, in turn, starts from an empty workspace; the other takes that one over.
With --tiny there is only the wheel, with this environment's packages and built web app, and no training.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

import httpx

from benchmarks.traffic import serving
from benchmarks.workbench import TINY, argument_parser, sized, work_in
from motion.music.synthesis import Piece

ROOT = Path(__file__).resolve().parent.parent
RECOMMEND = '{ recommendations(move: "Natural Turn", style: "Waltz") { name } }'


def call(*command: object, **options: object) -> str:
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def commit_working_tree(repository: Path) -> None:
    for name in call("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    author = ("-c", "user.name=Trial", "-c", "user.email=trial@example.invalid")
    for arguments in (["init"], ["add", "."], [*author, "commit", "--message", "The working tree"]):
        call("git", *arguments, cwd=repository)


def run_demo(environment: Path) -> None:
    dancekg = environment / "bin" / "dancekg"
    found = call(environment / "bin" / "python", "-c", "import cypher; print(cypher.FOLDER)")
    assert Path(found.strip()).is_relative_to(environment), found
    routine = sized(Path(os.environ["DANCEKG_HOME"], "demo", "routine.bvh"), Path("routine.bvh"))
    if TINY:
        Path("song.wav").write_bytes(Piece(form="A").wav())
        call(dancekg, "ingest", "starter")
        call(dancekg, "choreograph", "song.wav", "--style", "House", "-o", routine)
    with (
        serving([dancekg, sized("demo", "serve"), "--port", "0"]) as server,
        httpx.Client(trust_env=False, timeout=60) as http,
    ):
        site = server.url.removesuffix("/graphql")
        for page in ("/", "/graphiql.html"):
            assets = re.findall(r'(?:src|href)="\.?(/assets/[^"]+)"', http.get(site + page).text)
            assert assets and all(http.get(site + asset).is_success for asset in assets), page
        token = {"Authorization": f"Bearer {call(dancekg, 'token', 'owner').strip()}"}
        assert http.post(server.url, json={"query": RECOMMEND}, headers=token).json()["data"][
            "recommendations"
        ]
        assert json.loads(call(dancekg, "load", routine, "--json"))[0]["score"] > 0
        assert json.loads(call(dancekg, "recognize", routine, "--json"))[0]["confidence"] > 0
    call(dancekg, "db", "stop")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("pythons", nargs="*", default=[sys.executable])
    parser.add_argument("--uv", default=str(ROOT / ".uv" / "bin" / "uv"))
    options = parser.parse_args()
    os.environ.pop("PYTHONPATH", None)
    os.environ.setdefault("UV_SYSTEM_CERTS", "1")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        commit_working_tree(folder / "source")
        os.chdir(folder)
        if TINY:
            shutil.copytree(ROOT / "api" / "static", folder / "source" / "api" / "static")
            os.environ["HATCH_BUILD_NO_HOOKS"] = "1"
        call(options.uv, "build", "--wheel", "--python", sys.executable, "--out-dir", "dist", "source")
        (wheel,) = folder.glob("dist/*.whl")
        print(f"{wheel.name}: {wheel.stat().st_size / 2**20:.1f} MB", flush=True)
        forms = [("the wheel", wheel), ("a git URL", f"git+{(folder / 'source').as_uri()}")]
        for number, python in enumerate(options.pythons):
            environment = folder / f"environment-{number}"
            work_in(folder / f"home-{number}")
            inside = ("--python", environment / "bin" / "python")
            call(options.uv, "venv", "--python", python, *sized(["--seed"], []), environment)
            call(options.uv, "pip", "install", *inside, wheel, *sized([], ["--no-deps"]))
            for form, source in forms[: sized(2, 1)][:: -1 if number % 2 else 1]:
                if TINY:
                    (packages,) = environment.glob("lib/*/site-packages")
                    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
                else:
                    call(options.uv, "pip", "uninstall", *inside, "dancekg")
                    call(inside[1], "-m", "pip", "install", source)
                started = time.monotonic()
                run_demo(environment)
                version = call(inside[1], "--version").strip()
                print(f"{version}, from {form}: all works ({time.monotonic() - started:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
