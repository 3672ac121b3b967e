"""Turns listed files into rows. `check` and `scan` both run this code."""
