"""Openings: what was played from a position, what it is called, and balanced ones to start from."""
