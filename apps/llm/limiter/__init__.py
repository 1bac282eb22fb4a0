"""Keeps all workers together within what one provider account will take."""
