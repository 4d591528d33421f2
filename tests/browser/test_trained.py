"""A trained game, on the server and in an exported app."""

import pytest
from playwright.sync_api import expect

from plyground import Engine, new_game
from plyground.catalog import ladders
from tests.browser import steps
from tests.browser.hosting import Host
from tests.browser.running import Server
from tests.browser.steps import ask, button, expect_ply, press
from tests.exported import export
from tests.trained_games import trained_connect_four

# The first result of an analysis, which the same weights give alike on any machine.
FIRST_ANALYSIS = """async (id) => {
  const {stream} = await import(new URL("js/api.js", document.baseURI));
}"""
