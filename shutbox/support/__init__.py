"""What every other part uses: checks, limits, progress, files, results, and numbers in words."""

import time

IMPORTED_AT = time.time_ns()  # a file changed after this may differ from the code that is running
