"""What the commands show on standard error: colours, progress and failures."""
