"""Label formats, trainers and evaluation. The only package that imports torch."""
