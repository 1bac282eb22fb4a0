"""A run is one procedure applied to one print: planning it, starting it, and its live page."""
