"""The figures of docs/accuracy.md: python -m benchmarks.accuracy DATA."""
