"""Shows what rules would have stopped in past commits and sessions. It runs nothing and changes nothing."""
