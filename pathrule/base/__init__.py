"""What every package needs: git, globs, locks, text and the user's folders."""
