"""Charts as SVG, and HTML as PDF."""
