"""The app's games: who sits where, what each may do, and how that is stored. It knows no route."""
