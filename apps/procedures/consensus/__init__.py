"""Blind-rating consensus: personas propose changes to contested provisions and rate each other's."""
