"""One module for each command. It holds a function, or a Typer group, of its own name."""
