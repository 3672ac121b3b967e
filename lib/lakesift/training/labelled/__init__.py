"""Reads labelled documents: folders named by tier, JSON Lines, and tag markup."""
