"""`plyground check`: random games that test a user's rules and diagram against the contract."""
