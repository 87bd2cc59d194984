"""What no form expects. Add a value here, and every field gets it."""

HUGE_ID = "9" * 25
WORST = [HUGE_ID, "a\0b", "x", "²", "9" * 5000]
"""Each of these has broken many a site, so a field gets them first."""

NUMBERS = [
    "",
    "0",
    "-1",
    "1",
    "32768",
    "2147483648",
    "9223372036854775807",
    f"-{HUGE_ID}",
    "1_0",
    "١٢",
    "--1",
]
NUMBERS += ["0.5", "nan", "inf", "1e400", "1e99", "1e-999999", f"1,{HUGE_ID}", f"1-{HUGE_ID}", f"1:{HUGE_ID}"]
DICE = ["0d0", "1/0", f"{HUGE_ID}d{HUGE_ID}", "9" * 5000 + "d6", "(" * 400]
DATES = ["0001-01-01T00:00", "9999-12-31T23:59", "2027-02-30", "2027-03-28T02:30", "2027-01-01T00:00+23:59"]
TEXTS = [
    "\0",
    " ",
    "\u200b\u202e",
    "é" * 300,
    "ﬃ" * 60,
    "😀\uffff\x1b",
    "a\r\nb",
    "{0} {a.b} %s %(a)s",
    "<b>'\"\\[url=",
]
TEXTS += ["../..", "//[", "https://[", "[]", '{"a": "\\ud800"}']
OTHERS = NUMBERS + DICE + DATES + TEXTS

FILES = [
    b"",
    b"\0\xff" * 40,
    b"\x89PNG\r\n\x1a\n",
    b"\xff\xd8\xff\xe0",
    b"PK\x03\x04",
    "\ud800 Brann".encode("utf-16", "surrogatepass"),
    b"<meta charset=utf-7>+2AA- &#xD800; &#0; &#%s;" % (b"9" * 5000),
    b'name = "\\u0000"\nformat = %s' % (b"9" * 5000),
    b"a = " + b"[" * 5000,
    f"Nom;Niveau;PV\nOurs;{HUGE_ID};nan\n{'é' * 300};²;1e99".encode(),
]
