"""The synthesis flow behind `rutile synth`. docs/designs/synthesis.md describes it."""
