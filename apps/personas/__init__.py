"""Pools of personas: importing them, and drawing panels from them."""
