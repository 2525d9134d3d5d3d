"""The parts of `forbid_syntax`: its languages, its patterns, and the search by ast-grep."""
