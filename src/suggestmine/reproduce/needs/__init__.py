"""The ranked list against a careful reader's needs, on five sets of real feedback."""
