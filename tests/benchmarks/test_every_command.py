from pathlib import Path

import typer

from dancekg.cli import app

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def names(command, above=()):
    if not hasattr(command, "commands"):
        return [" ".join(above)]
    return [name for word, below in command.commands.items() for name in names(below, (*above, word))]


def test_every_command_is_timed():
    text = "".join(file.read_text() for file in BENCHMARKS.glob("every_*.txt"))
    lines = [f"{line.rpartition(' = ')[2]} " for line in text.splitlines()]
    commands = names(typer.main.get_command(app))
    # The fields are timed on `serve`.
    assert [name for name in commands if not any(line.startswith(f"{name} ") for line in lines)] == ["serve"]
