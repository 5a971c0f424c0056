"""What Python runs in the archive whorl-plot."""

import sys

from whorl.plot.command import main

sys.exit(main())
