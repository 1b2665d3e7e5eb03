# The simulator and its tools. Their tests are part of the Rust workspace's.

.PHONY: bench-simulator
bench-simulator: ## Measure the simulator's speed on the firmware
	cargo bench --locked --quiet --bench simulator
