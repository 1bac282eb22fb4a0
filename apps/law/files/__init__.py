"""Reads a file of current law into its sections. Start at `reading.py`."""
