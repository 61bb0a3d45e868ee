"""Which rows of a later export are records that an earlier one gave."""
