"""SVG, plots and HTML tables that know no game. They need no script and no style sheet."""
