"""How the shipped bundle is built from public data and the model-written corpus."""
