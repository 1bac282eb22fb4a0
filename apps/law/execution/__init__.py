"""Carries out one instruction on one section, exactly or not at all."""
