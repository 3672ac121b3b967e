"""The scan as a Spark job."""
