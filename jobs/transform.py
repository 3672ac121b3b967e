"""spark-submit [SPARK'S OPTIONS] jobs/transform.py [THE ARGUMENTS OF `lakesift transform`]"""

import sys

from lakesift.cli.main import main

if __name__ == "__main__":
    sys.argv.insert(1, "transform")
    main()
