"""The subcommands of `nmt`. Each imports its libraries late, so that `--help` answers at once."""
