"""From bytes to trees: decoding, directives, grammar repairs, outlines, positions and fingerprints."""
