"""Finds what keeps records from reaching the agents. `checkup.examine` asks each of the other modules."""
