"""What a user's game imports to get endgame tables. `tablebase` builds, keeps and probes them."""

from plyground.search.tablebase.contract import Endings, Numbering, Table
from plyground.search.tablebase.lookup import Lookup, use_tables

__all__ = ["Endings", "Lookup", "Numbering", "Table", "use_tables"]
