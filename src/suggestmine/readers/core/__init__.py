"""What every reader shares: files, limits, options, single values and the log."""
