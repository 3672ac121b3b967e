"""Judges tables by column, from headers and distinct values."""
