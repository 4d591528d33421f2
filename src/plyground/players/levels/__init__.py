"""Opponents of any strength, by one mechanism for every two-player game."""
