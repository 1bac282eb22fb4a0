"""Current law: keeping it, carrying out a bill's instructions on it, and showing the result.

Start at `comparison.py`.
"""
