"""Tetris as a person sees it, in the terminal or on a page."""
