"""`make bench`: the course's work beside a peer's, or beside its own with one thing taken out."""
