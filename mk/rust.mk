# The Rust workspace.

LINTS += lint-rust
TESTS += test-rust

# Other fragments depend on `rutile` and run $(RUTILE). It is the build that the Rust tests use, which
# is optimised where that matters, so the workspace is compiled once.
RUTILE := $(or $(CARGO_TARGET_DIR),$(CURDIR)/target)/debug/rutile

.PHONY: rutile apt-cpp test-targets budgets
rutile:
	cargo test --workspace --locked --no-run --quiet

# For the tests of `--cpp`.
apt-cpp:
	$(call apt,cpp)

lint-rust:
	@cargo fmt --version >/dev/null 2>&1 && cargo clippy --version >/dev/null 2>&1 || \
	  { echo "Installing with rustup: rustfmt clippy"; rustup component add rustfmt clippy; }
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked --quiet -- -D warnings

# Without MAKEFLAGS, rustdoc does not look for the jobserver that make has closed.
test-rust: rutile tools apt-cpp ## Run the Rust tests
	MAKEFLAGS= RUTILE_REQUIRE_TOOLS=1 cargo test --workspace --locked --quiet

test-targets: ## Test the targets in TARGETS=a,b, or all whose tools are built
	cargo test --workspace --test bench --test targets -- registry:: firmware::

budgets: ## Record the cycle and size budgets of the targets in TARGETS=a,b
	RUTILE_WRITE_BUDGETS=1 cargo test --workspace --test bench -- registry::random_runs
