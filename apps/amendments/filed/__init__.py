"""Reads the amendments that members file, and finds their places in a print. No model takes part.

`paper.py` splits a paper into amendments. `grammar.py` parses each one's text into the instructions of
`instruction.py`. `finding.py` and `placing.py` carry those to the print's words, and `splicing.py` turns
them into alterations. Start at `judging.py`, which runs it all and decides whether the paper fits the print.
"""
