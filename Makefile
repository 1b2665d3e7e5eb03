# `make test` installs whatever is missing, runs the linters and then every test.
#
# Each part of the project has a fragment in mk/, which adds to these lists:
#
#   LINTS, TESTS   its phony targets for `make lint` and `make test`
#   TOOLS          its outside runners, for `make tools`
#
# and takes its tools from mk/install.mk. A `## text` comment on a rule appears in `make help`.

SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
.DEFAULT_GOAL := help
.DELETE_ON_ERROR:

LINTS :=
TESTS :=
TOOLS :=

include mk/install.mk
include $(filter-out mk/install.mk,$(sort $(wildcard mk/*.mk)))

.PHONY: help test lint tools $(LINTS) $(TESTS)

test: lint $(TESTS) ## Install what is missing, then run the linters and every test
lint: $(LINTS) ## Run the linters
tools: $(TOOLS) ## Build the outside simulators that some targets need

help:
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | sort | expand -t 20
