"""The log as a record: its status card, summary, export, and the check of its dice."""
