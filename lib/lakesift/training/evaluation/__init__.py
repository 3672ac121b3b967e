"""Judges a bundle, or a way of training one, on labelled documents: `lakesift evaluate`."""
