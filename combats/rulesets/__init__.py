"""Writing a forum's own rules: the editor, its trials, versions and files."""
