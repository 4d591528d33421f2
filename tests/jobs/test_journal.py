import re

import pytest

from plyground import jobs

SETTINGS = {"seed": 5, "sizes": (1, 2)}


def squares(path, settings=SETTINGS):
    computed = []
    with jobs.Journal(path, settings) as journal:
        work = lambda number: computed.append(number) or [number * number]  # noqa: E731
        assert list(jobs.run(work, range(4), workers=0, journal=journal)) == [[0], [1], [4], [9]]
    return computed


def test_a_journal_cut_at_any_byte_resumes_with_only_the_missing_tasks(tmp_path):
    squares(path := tmp_path / "journal")
    whole = path.read_bytes()
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        finished = max(0, whole[: length + 1].count(b"\n") - 1)
        assert squares(path) == list(range(finished, 4))
        assert squares(path) == []


def test_a_damaged_result_is_computed_again(tmp_path):
    squares(path := tmp_path / "journal")
    path.write_text(path.read_text().replace("[4]", "[5]"))
    assert squares(path) == [2]


def test_other_settings_are_refused_by_name(tmp_path):
    squares(path := tmp_path / "journal")
    before = path.read_bytes()
    with pytest.raises(jobs.JobError, match="seed was 5, and is now 6"):
        squares(path, SETTINGS | {"seed": 6})
    assert path.read_bytes() == before


def test_another_file_is_left_alone(tmp_path):
    (path := tmp_path / "notes.txt").write_text("my notes")
    with pytest.raises(jobs.JobError, match="is not a journal"):
        squares(path)
    assert path.read_text() == "my notes"


def test_a_newer_journal_is_named(tmp_path):
    squares(path := tmp_path / "journal")
    path.write_text(path.read_text().replace("journal 1", "journal 2"))
    with pytest.raises(jobs.JobError, match="another version"):
        squares(path)


def test_a_journal_in_use_is_refused(tmp_path):
    with (
        jobs.Journal(path := tmp_path / "journal", SETTINGS),
        pytest.raises(jobs.JobError) as error,
    ):
        list(jobs.run(squares, [path]))
    assert "still running" in str(error.value)


def test_a_resumed_job_takes_its_seed_from_the_journal(tmp_path):
    squares(path := tmp_path / "journal")
    assert jobs.choose_seed(None, path) == 5
    assert jobs.choose_seed(8, path) == 8


def test_after_an_upgrade_only_digests_of_code_may_differ(tmp_path, caplog):
    squares(path := tmp_path / "journal", {"player": "greedy 0123456789ab"})
    with pytest.raises(jobs.JobError, match="player was"):
        squares(path, {"player": "greedy ba9876543210"})
    # The first release did not name itself.
    path.write_text(re.sub(', "by": ".*?"', "", path.read_text()))
    assert squares(path, {"player": "greedy ba9876543210", "a new setting": 1}) == []
    assert "another version of Plyground" in caplog.text
    with pytest.raises(jobs.JobError, match="player was"):
        squares(path, {"player": "random 0123456789ab"})


def test_after_an_upgrade_the_users_own_files_must_be_the_same(tmp_path, run, monkeypatch):
    (player := tmp_path / "mine.py").write_text("def choose(b):\n    return b.legal_moves[0]\n")
    options = ("--games", 2, "--workers", 0, "--no-compile", "--journal", tmp_path / "journal")
    command = ("match", "tictactoe", f"{player}:choose", "random", *options)
    assert run(*command).status == 0
    monkeypatch.setattr("plyground.jobs.journal._build", lambda: "a later one")
    assert run(*command).status == 0
    player.write_text(player.read_text().replace("[0]", "[-1]"))
    assert "before mine.py changed" in run(*command).err
