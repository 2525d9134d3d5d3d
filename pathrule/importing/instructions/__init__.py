"""Reads the instruction files and skills of coding agents. `collecting.read_instructions` is the way in."""
