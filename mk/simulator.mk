# The simulator and its tools. Their own tests are part of the Rust workspace's.

TESTS += check-firmware

check-firmware: rutile ## Follow the secrets through all OTBN firmware
	$(RUTILE) check

.PHONY: bench-simulator
bench-simulator: ## Measure the simulator's speed on the firmware
	cargo bench --locked --quiet --bench simulator
