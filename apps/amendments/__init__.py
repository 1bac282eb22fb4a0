"""A change to a print, and all that code derives from it: its place, wording, clashes and flags."""
