"""Endgame tablebases: the value of every position, and its distance to the end."""
