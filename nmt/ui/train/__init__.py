"""The Train page: starting a run, and watching it."""
