"""Parliaments and councils as data: parties, seats and rules."""
