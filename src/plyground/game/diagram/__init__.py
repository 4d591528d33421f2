"""A game's board, declared once by its method `diagram`, for every interface to draw."""

from plyground.game.diagram.declaration import (
    Diagram,
    Graph,
    Hexagons,
    Piece,
    Points,
    Squares,
    Step,
    declared,
)
from plyground.game.diagram.layout import Layout, Place, Wall

__all__ = [
    "Diagram",
    "Graph",
    "Hexagons",
    "Layout",
    "Piece",
    "Place",
    "Points",
    "Squares",
    "Step",
    "Wall",
    "declared",
]
