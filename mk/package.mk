# Installs Rutile in each documented way, and uses the result outside the checkout. Each way is a build
# of its own, so `make test` leaves them out. The git ones install the last commit.

.PHONY: test-install

test-install: ## Install from the checkout and from its git URL, and try each result
	mk/try-install cargo install --locked --path $(CURDIR)/crates/cli
	mk/try-install cargo install --locked --git file://$(CURDIR) rutile
	mk/try-install sh -c 'python3 -m venv . && bin/pip install --quiet $(CURDIR)'
	mk/try-install sh -c 'python3 -m venv . && bin/pip install --quiet git+file://$(CURDIR)'
