"""Drives peers that the user has installed. The `_speed` scripts run in the peer's own Python."""
