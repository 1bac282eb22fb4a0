"""Turns files into a pool: a list of personas, census tables, or weighted records of people."""
