"""The package plays once it is installed away from the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet"]

pytestmark = pytest.mark.extended


def wheel(folder):
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    (built,) = folder.glob("*.whl")
    return built


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_a_whole_game_and_another_from_the_cache(source, tmp_path):
    site = tmp_path / "site"
    subprocess.run([*PIP, "install", "--no-deps", "--target", site, source(tmp_path)], check=True)
    environment = os.environ | {"PYTHONPATH": str(site), "PLYGROUND_CACHE": str(tmp_path / "cache")}

    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done

    assert str(site) in run(sys.executable, "-c", "import plyground; print(plyground)").stdout
    play = (site / "bin" / "plyground", "play", "reversi", "engine,time=0.05", "random")
    first, second = run(*play), run(*play)
    assert "Compiling" in first.stderr
    assert "Compiling" not in second.stderr
    assert " wins" in first.stdout
    assert " wins" in second.stdout
    assert (site / "plyground" / "web" / "static" / "index.html").exists()
