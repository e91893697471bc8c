"""What each subcommand does. Each imports what it needs, so that `--help` answers at once."""
