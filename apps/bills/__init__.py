"""Uploaded bills and their prints, stored as sections and shown on pages."""
