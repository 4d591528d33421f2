"""A game in progress: its seats, its commands and what to show. It does no I/O."""
