#!/usr/bin/env bash
# A cluster's init script. It has been linted, but not run on Databricks.
set -euo pipefail

apt-get update -qq
apt-get install -y -qq tesseract-ocr tesseract-ocr-deu libarchive-tools

python=/databricks/python/bin/python
"$python" -m pip install --no-deps /Volumes/main/default/lakesift/lakesift-*.whl
# Databricks brings its own Spark and Delta, which must not be replaced.
"$python" -c 'from importlib.metadata import requires; print(*requires("lakesift"), sep="\n")' |
  grep -Ev '^(pyspark|delta-spark)|extra ==' >/tmp/lakesift-requirements.txt
"$python" -m pip install --requirement /tmp/lakesift-requirements.txt
