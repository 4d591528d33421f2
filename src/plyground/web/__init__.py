"""The server: it hosts `play.app` for many browsers, and keeps their games in a database."""
