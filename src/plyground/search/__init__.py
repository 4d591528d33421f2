"""Searches for any game. Each is written once, and runs compiled or as plain Python."""
