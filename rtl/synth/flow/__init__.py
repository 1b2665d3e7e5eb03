"""The synthesis flow behind `rutile synth`. docs/synthesis.md describes it."""
