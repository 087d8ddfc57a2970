"""Install DanceKG into .venv, then run a dancekg command if one is given.

    python install.py demo     # or, on Windows: py install.py demo
    python install.py --dev    # with the tools for tests and linting

Any Python from 3.9 runs this. uv finds one that DanceKG supports, or fetches it.
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
UV_HOME = ROOT / ".uv"
UV = "uv==0.14.0"
# DGL has wheels for 3.11 alone, so that one comes first.
PYTHONS = ("3.11", "3.12")


def program(environment: Path, name: str) -> Path:
    return environment / "Scripts" / f"{name}.exe" if os.name == "nt" else environment / "bin" / name


def call(*command: object) -> None:
    words = [str(word) for word in command]
    if subprocess.call(
        words, cwd=ROOT, env={"UV_SYSTEM_CERTS": "1", "UV_COMPILE_BYTECODE": "1", **os.environ}
    ):
        sys.exit(
            f"Error: `{' '.join(words)}` failed, as shown above. Check the connection and the disk space."
        )


def digest(*patterns: str) -> str:
    files = sorted(file for pattern in patterns for file in ROOT.glob(pattern) if file.is_file())
    kept = (file.read_bytes() for file in files if "generated" not in file.relative_to(ROOT).parts)
    return hashlib.sha256(b"".join(kept)).hexdigest()


def install(dev: bool) -> None:
    uv, python, stamp = program(UV_HOME, "uv"), program(ENVIRONMENT, "python"), ENVIRONMENT / "installed"
    if not uv.exists():
        call(sys.executable, "-m", "venv", UV_HOME)
        call(program(UV_HOME, "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", UV)
    if not python.exists():
        at_hand = (
            version
            for version in PYTHONS
            if not subprocess.run(
                [uv, "python", "find", "--no-project", version], capture_output=True
            ).returncode
        )
        call(uv, "venv", "--no-project", "--python", next(at_hand, PYTHONS[0]), ENVIRONMENT)

    had = stamp.read_text().split() if stamp.exists() else []
    dev = dev or "dev" in had
    sources = digest("pyproject.toml", "requirements*.txt", "web/*.*", "web/src/**/*", "docs/schema.graphql")
    wanted = [sources, *["dev"] * dev]
    if had != wanted or not (ROOT / "api" / "static" / "index.html").exists():
        pins = ["--requirements", "requirements-dev.txt" if dev else "requirements.txt"]
        # Building DanceKG builds the web app.
        project = ["--editable", ".", "--reinstall-package", "dancekg"]
        call(uv, "pip", "install", "--python", python, *pins, *project)
        stamp.write_text(" ".join(wanted))


if __name__ == "__main__":
    arguments = [argument for argument in sys.argv[1:] if argument != "--dev"]
    try:
        install(dev="--dev" in sys.argv)
        if arguments:
            with subprocess.Popen([program(ENVIRONMENT, "dancekg"), *arguments]) as command:
                sys.exit(command.wait())
    except KeyboardInterrupt:
        sys.exit(130)
