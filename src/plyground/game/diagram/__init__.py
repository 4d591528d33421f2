"""A game's board, declared once by its method `diagram`, for every interface to draw."""

from plyground.game.diagram.boards import (
    Diagram,
    Graph,
    Hexagons,
    MovePath,
    Piece,
    Points,
    Squares,
    declared_diagram,
)
from plyground.game.diagram.layout import Layout, Place, Wall

__all__ = [
    "Diagram",
    "Graph",
    "Hexagons",
    "Layout",
    "MovePath",
    "Piece",
    "Place",
    "Points",
    "Squares",
    "Wall",
    "declared_diagram",
]
