"`python -m fastermodels` is the `fastermodels` command."
import sys

from fastermodels.cli.main import main

if __name__ == '__main__': sys.exit(main())
