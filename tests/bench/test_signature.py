from plyground.bench.suites import search_samples, signature


def test_a_clean_up_leaves_the_search_as_it_was():
    """Change this number only along with a change in the search or in Reversi's weights."""
    assert signature(*search_samples()) == 4_166_634
