"""Turns blocks into a verdict: screen, confirm, decide."""
