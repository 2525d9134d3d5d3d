"""What a write must pass before it is applied. `pathrule.operations.saving` calls each of these."""
