# The long campaigns behind the published figures. They resume when interrupted.

RELEASE := $(or $(CARGO_TARGET_DIR),$(CURDIR)/target)/release/rutile
SOAK_RUNS ?= 250000

# The runs of each operation. Slower simulators get fewer, and so do the profiles of the OTBNs.
RESULTS_RUNS ?= 10000
RESULTS_RUNS_PROFILED ?= 200
RESULTS_RUNS_SLOW ?= 30
RESULTS_RUNS_SLOWEST ?= 12
RESULTS_DB := $(TOOLS_DIR)/results.db
RESULTS_OTBNS := otbn,otbn-base,otbn-star,otbn-pq

measure = >/dev/null $(RELEASE) bench --db $(RESULTS_DB)
what_if = $(measure) -n $(RESULTS_RUNS) --no-profile

.PHONY: release results soak bench-commands

release:
	@mkdir -p $(TOOLS_DIR)
	cargo build --release --locked --quiet

results: release tools ## Measure every target, and write docs/results.md
	$(measure) -n $(RESULTS_RUNS_PROFILED) --target $(RESULTS_OTBNS)
	$(what_if) --target otbn
	$(what_if) --target otbn-base,otbn-star --params Dilithium2
	$(measure) -n $(RESULTS_RUNS_SLOW) --target cortex-m3,cortex-m3-small,polyunit
	$(measure) -n $(RESULTS_RUNS_SLOWEST) --target avr
	$(measure) -n 2 --target ibex --ops keygen,verify
	$(measure) -n 10 --target ibex --params ML-DSA-44 --ops sign
	$(measure) -n 20 --kernels --target otbn,otbn-v1,otbn-base,otbn-star,otbn-simd,otbn-simd-lite,otbn-pq
	$(measure) -n 2 --kernels --target cortex-m3,avr,ibex,polyunit
	$(what_if) --params ML-DSA-65 --latency bn.mulvm=4
	$(what_if) --params ML-DSA-65 --latency bn.lid=1 --latency bn.sid=1
	$(what_if) --params ML-DSA-65 --keccak-round 1
	$(what_if) --params Dilithium2 --target otbn-star --latency bn.mulvm=4
	$(RELEASE) report $(RESULTS_DB) --newest --brief --out docs/results.md
	$(RELEASE) report $(RESULTS_DB) --newest --out docs/cycles.svg
	$(RELEASE) report $(RESULTS_DB) --newest --out $(TOOLS_DIR)/results.html

soak: release ## Check 250,000 random runs of each parameter set against the reference model
	$(RELEASE) bench -n $(SOAK_RUNS) --seed 1 --corrupt --no-profile --db $(TOOLS_DIR)/soak.db

bench-commands: release ## Time the signing commands, start-up included
	mk/time-commands $(RELEASE)
