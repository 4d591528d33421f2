"""Files of games and of positions: reading them in any format, and saving them."""
