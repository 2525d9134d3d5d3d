"""Gathers evidence of what an agent does, and has the rules' checks judge it. No gate knows a kind."""
