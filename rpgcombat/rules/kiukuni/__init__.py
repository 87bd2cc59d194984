"""Kiùkuni: action potential, energy, typed damage and lethal criticals. See docs/rules/kiukuni.md."""
