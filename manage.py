#!/usr/bin/env python
"""The `termbank` command, for use in a checkout."""

from termbank.site.cli import main

if __name__ == "__main__":
    main()
