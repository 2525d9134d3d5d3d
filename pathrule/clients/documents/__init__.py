"""Configuration files as text that can be edited by key, with everything else left as it was typed."""
