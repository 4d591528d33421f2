"""The alpha-beta search behind the engine, the solver, the levels and training."""
