"""spark-submit [SPARK'S OPTIONS] jobs/find.py [THE ARGUMENTS OF `lakesift find`]"""

import sys

from lakesift.cli.main import main

if __name__ == "__main__":
    sys.argv.insert(1, "find")
    main()
