"""The editor's forms. Each is a tree of `nodes`, built from the draft, that both shows it and changes it."""
