"""Takes over a port that is under way: aligns it with its C#, reviews the pairs, and mines them."""
