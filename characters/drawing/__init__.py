"""What the round's image and a character's signature are drawn with."""
