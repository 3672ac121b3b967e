"""Lists and opens files, on a local disk or on S3."""
