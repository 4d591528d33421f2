"""One Chromium and one server for all the browser tests. An error in a console fails its test."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.running import Server
from tests.browser.steps import PATIENCE_MS, SIZES

ROOT = Path(__file__).parents[2]
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
# Playwright's own flags already turn off background networking and component updates.
FLAGS = ["--disable-background-networking", "--no-proxy-server"]


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.extended)


@pytest.fixture(scope="package")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """Serves the shipped games, and as a user's own Connect Four and one that has only its text."""
    own = ROOT / "examples" / "connect_four.py", f"{ROOT}/tests/toy_games.py:Nim"
    with Server(tmp_path_factory.mktemp("served"), *own) as served:
        yield served


@pytest.fixture
def new_page(browser):
    """Makes a blank page in a browser of its own. `page.errors` must be empty at the end."""
    contexts, logs = [], []

    def new_page(size="desktop", theme="light", **options):
        usual = {"color_scheme": theme, "reduced_motion": "reduce"}
        context = browser.new_context(**SIZES[size], **usual | options)
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.set_default_timeout(PATIENCE_MS)
        page, errors = context.new_page(), []
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.errors = errors
        contexts.append(context)
        logs.append(errors)
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert [error for errors in logs for error in errors] == []


@pytest.fixture
def open_page(new_page, server):
    """Opens an address such as "#/games" on the server."""

    def open_page(size="desktop", theme="light", at="", **options):
        page = new_page(size, theme, **options)
        page.goto(server.url + at)
        return page

    return open_page


@pytest.fixture(scope="package")
def check_accessibility():
    """Fails on a serious or critical finding by axe, or on a page that is wider than its screen."""
    if not AXE.exists():
        pytest.skip("axe-core is missing: run `npm ci`")

    def check_accessibility(page):
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text("utf-8"))
        findings = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
        assert [
            (each["id"], node["html"], node["failureSummary"])
            for each in findings["violations"]
            if each["impact"] in ("serious", "critical")
            for node in each["nodes"]
        ] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

    return check_accessibility
