"""What export does with a folder that is not its own, a missing tool and a bad download."""

import errno
import hashlib
import json
import shutil
import subprocess
import sys

import pytest

from plyground import InputError
from plyground.export import folder, tools


def tree(place):
    return {name: (place / name).read_text() for name in folder.files_in(place)}


def draft(place, files):
    for name, text in files.items():
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        (place / name).write_text(text)
    return place


@pytest.mark.parametrize(
    "files",
    [{"index.html": "mine"}, {".git/HEAD": "main"}, {folder.LIST_OF_FILES: "[]", "a": "mine"}],
)
def test_a_folder_that_export_did_not_write_is_left_alone(run, tmp_path, files):
    done = run("export", draft(tmp_path, files))
    assert (done.status, tree(tmp_path)) == (2, files)
    assert "export did not write it" in done.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a file"], "is a file"),
        (["a file/app"], "a file is a file"),
        (["rules.py"], "name the folder first"),
        (["app", "--only"], "needs a game"),
        (["app", "reversi"], "not a file of rules"),
        (["app", "missing.py"], "missing.py cannot be read"),
    ],
)
def test_wrong_arguments_are_named(run, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(draft(tmp_path, {"a file": "mine"}))
    done = run("export", *arguments)
    assert (done.status, tree(tmp_path)) == (2, {"a file": "mine"})
    assert cause in done.err


def test_a_missing_tool_is_named_and_nothing_is_written(run, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = run("export", tmp_path / "app")
    assert (done.status, list(tmp_path.iterdir())) == (2, [])
    assert "node and npm" in done.err


def test_a_second_export_replaces_its_own_files_and_keeps_the_users(tmp_path):
    app = tmp_path / "app"
    folder.publish(draft(tmp_path / "first", {"index.html": "1", "js/old.js": "1"}), app)
    draft(app, {"CNAME": "mine", "js/mine.js": "mine"})
    folder.publish(draft(tmp_path / "second", {"index.html": "2", "js/new.js": "2"}), app)
    found = tree(app)
    assert json.loads(found.pop(folder.LIST_OF_FILES))["files"] == ["index.html", "js/new.js"]
    assert found == {"index.html": "2", "js/new.js": "2", "CNAME": "mine", "js/mine.js": "mine"}

    before = tree(app)
    with pytest.raises(InputError, match="CNAME is in the way"):
        folder.publish(draft(tmp_path / "third", {"index.html": "3", "CNAME": "ours"}), app)
    assert tree(app) == before


def test_a_full_disk_leaves_the_earlier_app_whole(tmp_path, monkeypatch):
    folder.publish(draft(tmp_path / "first", {"a.js": "1", "b.js": "1"}), app := tmp_path / "app")
    before, room = tree(app), [1]

    def copy_until_full(source, target):
        target.write_text(source.read_text() if room else "")
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")
        room.pop()

    monkeypatch.setattr(folder.shutil, "copyfile", copy_until_full)
    with pytest.raises(OSError, match="No space"):
        folder.publish(draft(tmp_path / "second", {"a.js": "2", "b.js": "2"}), app)
    assert tree(app) == before


def test_what_a_killed_export_left_is_no_obstacle(tmp_path):
    app = draft(tmp_path / "app", {".plyground-export.part/js/half.js": "1"})
    folder.publish(draft(tmp_path / "draft", {"index.html": "1"}), app)
    assert folder.files_in(app) == ["index.html", folder.LIST_OF_FILES]


def test_the_list_of_files_cannot_reach_outside_the_folder(tmp_path):
    listed = json.dumps({"files": ["../mine", str(tmp_path / "mine")]})
    draft(tmp_path, {"mine": "mine", f"app/{folder.LIST_OF_FILES}": listed})
    folder.publish(draft(tmp_path / "draft", {"index.html": "1"}), tmp_path / "app")
    assert (tmp_path / "mine").read_text() == "mine"


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    monkeypatch.setenv("PLYGROUND_CACHE", str(tmp_path))
    checksum = hashlib.sha256(b"right").hexdigest()
    return lambda script: tools.fetch(
        tools.Download("Thing 1.0", (sys.executable, "-c", script), "thing", checksum)
    )


def test_a_failed_or_altered_download_is_named_and_not_kept(fetch, tmp_path):
    with pytest.raises(InputError, match=r"Thing 1\.0 cannot be downloaded: no route"):
        fetch("raise SystemExit('no route')")
    with pytest.raises(InputError, match=r"Thing 1\.0 has the wrong checksum"):
        fetch("open('thing', 'w').write('wrong')")
    assert tree(tmp_path) == {}


def test_a_download_is_kept_for_as_long_as_it_is_whole(fetch):
    good = "open('thing', 'w').write('right')"
    assert fetch(good) == fetch("raise SystemExit('not asked')")
    fetch(good).write_text("damaged")
    assert fetch(good).read_text() == "right"


@pytest.mark.extended
def test_our_script_for_node_is_a_module_wherever_we_are_installed(tmp_path):
    """Node.js 18 does not guess that from its text, and a wheel has no package.json above it."""
    if not shutil.which("node"):
        pytest.skip("Node.js is not on the PATH")
    script = shutil.copy(tools._UNDER_NODE, tmp_path)
    known = subprocess.run(["node", "--help"], capture_output=True, text=True).stdout
    as_18 = ["--no-experimental-detect-module"] * ("--no-experimental-detect-module" in known)
    assert subprocess.run(["node", *as_18, "--check", script]).returncode == 0
