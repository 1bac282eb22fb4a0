"""Turns a file into sections whose every word can be found in the print. It imports no Django.

`reading.py` is the way in. A file goes through `formats/`, then `pages/` if it has pages, then
`structure/`, `links/` and `doubts/`. `document.py` is the result, which `corrections/` can change.
"""
