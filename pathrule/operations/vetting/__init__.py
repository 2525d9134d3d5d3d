"""What a write must pass before it is applied. `pathrule.operations.changes` calls each of these."""
