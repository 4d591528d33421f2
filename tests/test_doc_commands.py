"""Each `plyground` command in the docs' shell blocks is parsed, and most are run in a small size.

Where a `console` block shows a command's output, that is compared too.
"""

import io
import re
import shlex
import shutil
from typing import NamedTuple

import pytest
import typer

from plyground import cli
from tests.test_docs import BLOCK, FILE_NAME, PAGES, ROOT

SHELL_BLOCK = re.compile(r"^```(sh|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^(?:\$ )?(?:echo (.*) \| )?plyground (.*)\n((?:[^$\n].*\n|\n)*)", re.M)
COPY = re.compile(r"^cp -r (src/\S+) (\S+)$", re.MULTILINE)
FILE = re.compile(r"[\w/]+\.(?:py|pgn|ggf|obf|wtb|npz)\b")

# These are long, never end, or need another program. Each has tests of its own.
ONLY_PARSED = re.compile(
    r"^(serve|engine|bench|export|train|calibrate|tables)\b|--cluster|nboard:|gtp:"
)
SMALLER = {
    "match": ["--games", "2"],
    "tournament": ["--games", "2"],
    "score": ["--games", "2"],
    "review": ["--time", "0.2"],
    "play tetris": ["--pieces", "3"],
}
PLAYER = "def choose(board):\n    return board.legal_moves[0]\n"
HEURISTIC = "def score(state, player):\n    return 0\n"


class Example(NamedTuple):
    arguments: list[str]
    typed: str
    output: str


def examples(page):
    for kind, block in SHELL_BLOCK.findall(page.read_text("utf-8")):
        block = block.replace("\\\n", " ")
        for part in [block] if kind == "console" else block.splitlines(keepends=True):
            for typed, line, output in COMMAND.findall(part):
                if arguments := shlex.split(line, comments=True):
                    yield Example(arguments, typed, output)


def files_of(page):
    blocks = (code for _, code in BLOCK.findall(page.read_text("utf-8")))
    return {named[1]: code for code in blocks if (named := FILE_NAME.match(code))}


WITH_COMMANDS = [page for page in PAGES if any(examples(page))]


@pytest.mark.parametrize("page", WITH_COMMANDS, ids=lambda page: page.name)
def test_each_command_and_option_exists(page):
    for arguments, _, _ in examples(page):
        command = typer.main.get_command(cli._app(arguments[:1]))
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        command.make_context("plyground", arguments)


@pytest.mark.extended
@pytest.mark.parametrize("page", WITH_COMMANDS, ids=lambda page: page.name)
def test_the_commands_run(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nim = files_of(ROOT / "README.md")["nim.py"]
    files = {"nim.py": nim, "rules.py": nim, "mine.py": PLAYER + HEURISTIC}
    files |= {"new.py": PLAYER, "old.py": PLAYER, "positions.obf": "-OX" + "X" * 61 + " X"}
    for name, text in (files | {"moves.txt": "f5d6c3"} | files_of(page)).items():
        (tmp_path / name).write_text(text, "utf-8")
    for source, target in COPY.findall(page.read_text("utf-8")):
        shutil.copytree(ROOT / source, tmp_path / target)
    for name in ("game.pgn", "club.ggf"):
        if f"--save {name}" not in page.read_text("utf-8"):
            assert run("convert", "moves.txt", "-o", name).status == 0

    for arguments, typed, output in examples(page):
        line = " ".join(arguments)
        inputs = FILE.findall(re.sub(r"(--save|-o) \S+", "", line))
        if ONLY_PARSED.search(line) or not all((tmp_path / name).exists() for name in inputs):
            continue
        if not output:
            arguments = [re.sub("^engine$", "engine,time=0.01", each) for each in arguments]
            arguments += next((more for key, more in SMALLER.items() if line.startswith(key)), [])
        typed = typed or "f5\nquit"  # one move, so that there is a game to resume
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"{typed}\n".encode())))
        result = run(*arguments)
        assert result.status == 0, f"{line}: {result.err}"
        assert not output or result.out.split() == output.split()
