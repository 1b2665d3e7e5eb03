# The assembler's reference, the driver for OpenTitan's host core, and the fuzzers of the file readers.
# Their tests are part of the Rust workspace's.

LINTS += lint-host-driver

# The tests replace the bus, so this is what compiles the plain register accesses.
lint-host-driver:
	$(CC) -std=c99 -ffreestanding -pedantic -Wall -Wextra -Wconversion -Werror -fsyntax-only \
	  firmware/host/rutile_otbn.c

.PHONY: isa-reference fuzz-readers

isa-reference: ## Write docs/reference/isa.md from the instruction tables
	cargo run --locked --quiet -- isa > docs/reference/isa.md

FUZZ_CASES ?= 1000000
FUZZ_SEED ?= $(shell date +%s)

fuzz-readers: ## Fuzz the assembler, the ELF loader and the test-file readers
	FUZZ_CASES=$(FUZZ_CASES) FUZZ_SEED=$(FUZZ_SEED) cargo test --locked -p rutile-opentitan fuzz::
