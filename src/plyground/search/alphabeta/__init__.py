"""The alpha-beta search behind the engine, the solver, the levels and training.

Start at `pvs`, which tells the search of one node in numbered steps.

| Module | Job |
|---|---|
| `pvs` | One node of the principal variation search |
| `node` | What a node is, and how it probes the table and the tablebase |
| `transposition` | The transposition table |
| `move_ordering` | Move lists, the history heuristic, and which nodes are worth ranking |
| `selective` | ProbCut, late move reductions and pruning, and extensions |
| `last_moves` | The solver's last few plies |
| `abdada` | How threads divide the tree |
| `root` | Iterative deepening and aspiration windows |
| `mtdf` | The solver's null-window searches, by MTD(f) |
| `principal_variation` | The expected line of play |
| `standalone` | Searches that other compiled code runs, as in self-play and the levels |

In Stockfish's terms, `search` is `pvs._search`, `qsearch` is `pvs._quiescence`, and `MovePicker` is
`move_ordering`. The search stack and the thread's data are `search.worker`, values are
`search.scores`, and time management is `players.clock` with `engine.paced`. ABDADA takes the place
of Lazy SMP, and `selective.static_probcut` that of razoring and futility pruning. There is no null
move pruning, since the rules of a game offer no way to skip a turn, and there are no killer moves.
"""
