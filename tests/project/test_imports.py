"""What loads when, and in which direction imports run."""

import subprocess
import sys


def test_importing_shutbox_loads_no_plotting_or_papermill():
    code = "import sys; from shutbox import *; "
    code += "sys.exit(bool({'matplotlib', 'papermill', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_engine_loads_alone_and_the_rest_on_first_use():
    code = """
import sys
from shutbox import Rules, flip, solve, winnable
solve(Rules(3)), winnable(Rules(3)), flip.solve(2)
print(*{name.split(".")[1] for name in sys.modules if name.startswith("shutbox.")})
import shutbox
shutbox.plot.bars, shutbox.survey
"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(loaded) == {"aliases", "api", "support", "game", "solvers", "flip"}
