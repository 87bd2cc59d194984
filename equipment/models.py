"""Each system keeps its models in its own package. Django finds them by importing the registry."""

from . import registry, rulesets  # noqa: F401
