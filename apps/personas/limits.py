"""Limits on the size of pools, personas and imports."""

LONGEST_NAME = 100
LONGEST_DESCRIPTION = 1_500
LONGEST_SOURCE = 1_000
LIGHTEST, HEAVIEST = 1e-6, 1e12  # a persona's weight
MOST_TRAITS = 100
LONGEST_TRAIT = 300  # its name, or its value
MOST_PERSONAS = 20_000
LARGEST_DRAW = MOST_PERSONAS // 4
MOST_FILES = 20
MOST_FILTERS = 1_000
