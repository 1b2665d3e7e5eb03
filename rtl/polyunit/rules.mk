# The polynomial unit: its lint and its runners.

LINTS += lint-polyunit
TOOLS += polyunit-runners

POLYUNIT_RTL := rtl/polyunit/polyunit.f $(addprefix rtl/polyunit/,$(shell cat rtl/polyunit/polyunit.f))
POLYUNIT_BENCH := $(addprefix rtl/polyunit/,dv/polyunit_runner.cpp dv/bus.h polyunit.h)

# A build is named BUTTERFLIES-BITS.
POLYUNIT_BUILDS := 2-25 4-25 2-24 2-23 4-24 4-23
polyunit_parameters = -GButterflies=$(word 1,$(subst -, ,$(1))) -GSaberBits=$(word 2,$(subst -, ,$(1)))

.PHONY: polyunit-runners synth-polyunit

lint-polyunit: | verilator
	$(foreach build,$(POLYUNIT_BUILDS),verilator --lint-only -Wall -F rtl/polyunit/polyunit.f \
	  --top-module polyunit $(call polyunit_parameters,$(build)) &&) true
	for slots in 2 32; do \
	  verilator --lint-only -Wall -F rtl/polyunit/polyunit.f --top-module polyunit -GSlots=$$slots; \
	done

synth-polyunit: rutile synth-tools ## Map every build of the polynomial unit, and route the default one
	$(RUTILE) synth --target polyunit

polyunit-runners: $(POLYUNIT_BUILDS:%=$(TOOLS_DIR)/polyunit/%) ## Build the Verilated polynomial units

$(TOOLS_DIR)/polyunit/%: $(POLYUNIT_RTL) $(POLYUNIT_BENCH) $(VERILATE_FILES) | verilator
	$(verilate) $@ $(firstword $(POLYUNIT_BENCH)) -F rtl/polyunit/polyunit.f --top-module polyunit \
	  --x-initial unique $(call polyunit_parameters,$*)
