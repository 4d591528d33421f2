"""The model of a game that gives none: patterns of cells, found from its fields and its board."""
