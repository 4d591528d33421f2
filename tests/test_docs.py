"""The examples in the README and the manual run, each page in a folder and a process of its own.

A `python` block whose first line is `# name.py` is saved under that name. Any other is run, and
a `pycon` block is a doctest.
"""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(python|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# (\w+\.py)\n")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NOTEBOOK = "notebooks.md"  # which runs in a kernel, in a test of its own
NEED_AN_EXTRA = {"other-libraries.md"}


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.extended] if page.name in NEED_AN_EXTRA else [])
        for page in PAGES
        if BLOCK.search(page.read_text("utf-8")) and page.name != NOTEBOOK
    ],
    ids=lambda page: page.name,
)
def test_examples(page, tmp_path):
    command = [sys.executable, __file__, page]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_architecture_names_only_files_and_folders_that_exist():
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    named = set(re.findall(r"`([a-z_.]+/[a-z_./]*)`", text))
    assert "search/alphabeta/pvs.py" in named
    missing = [
        path
        for path in named
        if not ((ROOT / path).exists() or any((ROOT / "src").rglob(path.rstrip("/"))))
    ]
    assert missing == []


def test_the_reference_is_what_the_docstrings_give():
    written = subprocess.check_output([sys.executable, ROOT / "docs" / "write_reference.py"])
    assert written == (ROOT / "docs" / "reference.md").read_bytes(), "run `make reference`"


def run_page(page):
    sys.path.insert(0, str(Path.cwd()))
    namespace, runner = (
        {"__name__": "__main__"},
        doctest.DocTestRunner(optionflags=doctest.ELLIPSIS),
    )
    for number, (kind, code) in enumerate(BLOCK.findall(page.read_text("utf-8"))):
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(code, namespace, page.name, str(page), 0)
            runner.run(test, clear_globs=False)
            namespace = test.globs
        else:
            named = FILE_NAME.match(code)
            path = Path(named[1] if named else f"example_{number}.py").resolve()
            path.write_text(code, "utf-8")
            if not named:
                exec(compile(code, path, "exec"), namespace)
    return runner.failures


if __name__ == "__main__":
    sys.exit(run_page(Path(sys.argv[1])))
