"""A scan in the cluster's own session: scan_job.py SOURCE RESULTS RUN_ID"""

import sys

from pyspark.sql import SparkSession

import lakesift

source, results, run_id = sys.argv[1:]
settings = lakesift.Settings(run={"id": run_id})
run = lakesift.scan(source, results, settings=settings, spark=SparkSession.builder.getOrCreate())
print(f"Files by tier: {run.tier_counts}. By status: {run.status_counts}.")
