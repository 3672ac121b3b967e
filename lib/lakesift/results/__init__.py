"""The results tables, and what reads them without a JVM."""
