#!/usr/bin/env python
"""The same as the `rpgcombat` command."""

from rpgcombat.cli import main

if __name__ == "__main__":
    main()
