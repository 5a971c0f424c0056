import sys

from whorl_plot.command import main

sys.exit(main())
