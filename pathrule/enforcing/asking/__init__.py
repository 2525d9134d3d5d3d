"""Has the user's model draft the rules that are no plain cases."""
