"""Many games between players: matches, tournaments, and the ratings that follow from them."""
