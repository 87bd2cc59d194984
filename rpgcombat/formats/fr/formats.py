"""Django's French formats give “1 janvier 2027 09:05”, where people write “à 9 h 05”."""

TIME_FORMAT = "G\u00a0\\h\u00a0i"
DATETIME_FORMAT = f"j F Y à {TIME_FORMAT}"
