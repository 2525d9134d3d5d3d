"""Suggests narrower scopes and checks for imported text. A wrong suggestion costs more than a missed one."""
