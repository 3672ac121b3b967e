"""Reads a big file in parts, whose bounds depend only on its bytes: any task can read any."""
