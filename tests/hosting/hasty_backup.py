"""The daily backup's process at the usual priority, since other tests may keep every core busy."""

from rpgcombat import children
from rpgcombat.backups import worker

if __name__ == "__main__":
    children.NICENESS = 0
    worker.main()
