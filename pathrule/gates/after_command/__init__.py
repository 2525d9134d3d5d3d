"""Gate 2: what a shell command really changed, judged by the rules as they were before it."""
