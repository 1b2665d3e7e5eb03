# The Rust workspace.

LINTS += lint-rust
TESTS += test-rust

# Other fragments depend on `rutile` and run $(RUTILE). It is the build that the Rust tests use, which
# is optimised where that matters, so the workspace is compiled once.
RUTILE := $(or $(CARGO_TARGET_DIR),$(CURDIR)/target)/debug/rutile

.PHONY: rutile
rutile:
	cargo test --workspace --locked --no-run --quiet

lint-rust:
	@cargo fmt --version >/dev/null 2>&1 && cargo clippy --version >/dev/null 2>&1 || \
	  { echo "Installing with rustup: rustfmt clippy"; rustup component add rustfmt clippy; }
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked --quiet -- -D warnings

test-rust: rutile ## Run the Rust tests
	cargo test --workspace --locked --quiet
