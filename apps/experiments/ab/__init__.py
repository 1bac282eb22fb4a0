"""Experiments: arms against a baseline, over bills and repeats."""
