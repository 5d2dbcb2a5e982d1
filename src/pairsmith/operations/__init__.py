"""The operations that come with pairsmith, written in the public language, and their codes."""
