"""Turns bytes into blocks of text or table columns."""
