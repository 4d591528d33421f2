"""The shipped games, one folder each. A folder's `FAMILY` tells the catalog what it holds."""
