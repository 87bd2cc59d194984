"""The reader on voices that it was not tuned to, and on the largest pastes: see docs/reading-posts.md."""

import os
import time

import django

FILLERS = {
    "actions": "Brann attaque → Loup A\n",
    "posts": "Message par Brann » 03 mars 2026, 21:04\nJ'attaque le Loup B\n",
    "one sentence": "Brann attaque le Loup A, ",
    "figures": "1 ",
    "HTML posts": "<div><a>Brann</a><time>Lun 3 Mar - 21:04</time><p class=t>J'attaque le Loup A</p></div>",
    "HTML, unclosed": "<div>",
}


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from combats.forum.reading.reader import MAX_BYTES, read
    from tests.combats.forum.reading.pastes import POSTS, cases_in, phpbb, roster
    from tests.combats.forum.reading.voices import score

    print("held-out.toml:", {outcome: len(names) for outcome, names in score("held-out").items()})

    def seconds(paste):
        start = time.process_time()
        read(paste, roster(), is_html=paste.startswith("<"))
        return time.process_time() - start

    page = phpbb(*((case["by"], case["text"]) for case in cases_in(POSTS / "voices" / "voices-1.toml")[:25]))
    usual = sorted(seconds(page) for _ in range(9))[4]
    print(f"a page of 25 posts: {usual * 1000:.0f} ms")
    for name, filler in FILLERS.items():
        taken = seconds(filler * (MAX_BYTES // len(filler.encode())))
        print(f"2 MB of {name}: {taken:.1f} s, {taken / usual:.0f} times that page")


if __name__ == "__main__":
    main()
