"""spark-submit [SPARK'S OPTIONS] jobs/scan.py [THE ARGUMENTS OF `lakesift scan`]"""

import sys

from lakesift.cli.main import main

if __name__ == "__main__":
    sys.argv.insert(1, "scan")
    main()
