"""The Correlation Based Transformation Strategy (Nethravathi et al., 2015), on Spark."""
