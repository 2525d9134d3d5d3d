"""What a write must pass before it is applied. `pathrule.operations.committing` calls each of these."""
