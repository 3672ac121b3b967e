"""Which files an audit in this process really judges."""

from contextlib import contextmanager
from unittest.mock import patch

from lakesift.audit import auditor


@contextmanager
def judgements():
    """Gives a list that grows by the path of each file that reaches the detectors."""
    paths, read_file = [], auditor.read_file

    def noting(entry, *rest):
        paths.append(entry.path)
        return read_file(entry, *rest)

    with patch.object(auditor, "read_file", noting):
        yield paths
