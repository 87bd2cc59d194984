"""The pages on which staff write their rulesets."""
