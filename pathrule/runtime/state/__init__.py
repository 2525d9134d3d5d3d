"""What hooks keep in the user's state folder: sessions, the log, faults, feedback and checkpoints."""
