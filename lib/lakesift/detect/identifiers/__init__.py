"""Rules that find identifiers and labelled facts in text."""

from lakesift.detect.identifiers.vocabulary import data_digest

# Raise the number with any change to the code here or in `tables` that can change a verdict.
RULES_VERSION = f"1-{data_digest()}"
