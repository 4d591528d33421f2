"""A trained game plays with its weights on the server, and in an exported app."""

import json

import pytest
from playwright.sync_api import expect

from plyground.catalog import ladders
from plyground.folders import data_folder
from tests.browser import steps
from tests.browser.hosting import Host
from tests.browser.running import Server
from tests.exported import export
from tests.trained_games import CONNECT_FOUR, copy_trained_weights

MOVES = "4 1 4 1 4 2 4"
REVIEW = """async (id) => {
  const {watch} = await import(new URL("js/api.js", document.baseURI));
  return watch(`api/games/${id}/review`, {depth: 3}, () => {}, new AbortController().signal);
}"""


@pytest.fixture
def weights(tmp_path_factory):
    return copy_trained_weights(tmp_path_factory, data_folder())


@pytest.fixture(params=["served", "exported"])
def address(request, weights, tmp_path):
    if request.param == "served":
        with Server(data_folder(), CONNECT_FOUR) as server:
            yield server.url
    else:
        assert str(weights) in export(tmp_path / "app", CONNECT_FOUR, "--only")
        yield (host := Host(tmp_path / "app")).url
        host.stop()


def test_the_app_plays_and_reviews_with_the_weights(new_page, address, weights, run, tmp_path):
    (page := new_page()).goto(address)
    games = steps.ask(page, "GET", "api/catalog")["games"]
    name = next(game["name"] for game in games if game["title"] == "Connect Four")
    ladder = json.loads(ladders.beside(weights).read_text())
    top = steps.ask(page, "GET", f"api/catalog/{name}")["top_rating"]
    assert top == pytest.approx(ladder["ratings"][-1], abs=1)

    steps.press(steps.button(page, "Options for Connect Four"))
    expect(page.get_by_role("dialog")).to_contain_text("Opponent (trained)")
    steps.press(steps.button(page.get_by_role("dialog"), "Start"))
    expect(steps.status(page)).to_be_visible()
    steps.play_to_the_end(page)

    (game := tmp_path / "game.txt").write_text(MOVES)
    (native,) = run("review", game, "--game", CONNECT_FOUR, "--depth", 3, "--json").records
    made = steps.ask(page, "POST", "api/games", game=name, moves=MOVES, seats=["human", "human"])
    values = [move["best_value"] for move in page.evaluate(REVIEW, made["id"])["moves"]]
    assert values == pytest.approx([move["best_value"] for move in native["moves"]], abs=2e-3)
    assert 0 < abs(values[0]) < 1
