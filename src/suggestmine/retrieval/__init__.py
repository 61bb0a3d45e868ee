"""Find the threads and reviews that are about the same thing, by meaning and words together."""
