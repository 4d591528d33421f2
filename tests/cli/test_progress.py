import time

from plyground.cli.progress import progress


def test_a_log_gets_lines_even_while_one_step_goes_on(capsys, monkeypatch):
    monkeypatch.setattr("plyground.cli.progress._SECONDS_BETWEEN_LINES", 0.01)
    logged, deadline = "", time.monotonic() + 30
    with progress("Solving", 10, lambda: "7 nodes") as advance:
        advance(4)
        while "Solving 4/10  7 nodes" not in logged and time.monotonic() < deadline:
            time.sleep(0.01)
            logged += capsys.readouterr().err
    assert "Solving 4/10  7 nodes" in logged
