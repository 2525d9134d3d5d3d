"""Drafts rules for the plain cases, from code spans, a few cue words and the repository's files.

This is no English parser. A wrong draft costs more than a missed one, so a sentence with words around its
demand that are not understood, such as a condition, gets none. `plain.plain_candidates` is the way in.
"""
