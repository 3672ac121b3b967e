"""The bundle format, and the shipped bundle."""
