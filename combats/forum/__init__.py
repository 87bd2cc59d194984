"""The round trip with the forum: `reading` its posts, and `posting` ours."""
