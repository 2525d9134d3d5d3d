"""The instruction files and skills of coding agents. `harvest.read_instructions` is the way in."""
