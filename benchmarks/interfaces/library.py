"""Each job as a Python program does it. The other interfaces are held against this."""

import plyground
from benchmarks.interfaces.jobs import LEVEL, TABLES, Job


def play(job: Job) -> int:
    games = (
        plyground.play_game(plyground.new_game(job.game), LEVEL, LEVEL) for _ in range(job.size)
    )
    return sum(len(board.states) - 1 for board in games)


def drop(job: Job) -> int:
    from plyground.games.tetris import Game

    board = plyground.new_game(job.game)
    game = Game(board.state, seed=job.seed)
    game.drop(plyground.player("classic", board), job.size)
    return game.pieces


def analyse(job: Job) -> int:
    return plyground.analyse(job.board(), time=job.seconds, threads=1, every_move=True).nodes


def solve(job: Job) -> int:
    return len([plyground.solve(job.board(number), threads=1) for number in range(job.size)])


def review(job: Job) -> int:
    games = plyground.read_games(job.file)
    return len([plyground.review_game(game, depth=job.review_depth) for game in games])


def read(job: Job) -> int:
    return sum(1 for _ in plyground.read_games(job.file))


def convert(job: Job) -> int:
    plyground.save_games(plyground.read_games(job.file), f"{job.file}.json", overwrite=True)
    return job.size


def match(job: Job) -> int:
    return plyground.match(job.game, LEVEL, "random", job.size, seed=job.seed, workers=0).games


def score(job: Job) -> int:
    return plyground.score(job.game, "dt10", job.size, seed=job.seed, workers=0).moves


def tree(job: Job) -> int:
    from plyground.tree import trace_search

    return len([trace_search(job.board(number)) for number in range(job.size)])


def tables(job: Job) -> int:
    from plyground.search.tablebase.contract import endings_of
    from plyground.search.tablebase.store import TablebaseStore

    job.forget_data()
    store = TablebaseStore(endings_of(plyground.new_game(job.game).state), 1)
    for table in store.endings.with_needs(store.endings.table(TABLES[job.size])):
        store.build(table, lambda stage: None)
    return job.size


def train(job: Job) -> int:
    from plyground.catalog.learners import learner_for
    from plyground.training import TrainingRun

    job.forget_data()
    learner = learner_for(plyground.new_game(job.game).state)
    return len(list(TrainingRun(learner, None, seed=0, rounds=job.size).run(1)))
