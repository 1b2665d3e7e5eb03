# The C library, and its two builds for the host under AddressSanitizer and UndefinedBehaviorSanitizer.
# crates/bench/tests/bench/mcu runs these programs.

include firmware/mcu/harness/target.mk

TESTS += test-mcu-builds

SANITIZED := $(CC) -O1 -g1 -pedantic -Wconversion -fsanitize=address,undefined -fno-sanitize-recover=all \
  -Dmain=board_main

host_CC := $(SANITIZED) -DRUTILE_NIST_SET=65
host_BOARD := $(MCU)/harness/host.c $(MCU)/harness/kernels.c
$(eval $(call mcu_target,host))

host-small_CC := $(SANITIZED) -DRUTILE_NIST_SET=2 -DRUTILE_MLDSA_SMALL=1
host-small_BOARD := $(host_BOARD)
$(eval $(call mcu_target,host-small))

.PHONY: mcu-programs test-mcu
mcu-programs: $(foreach build,host host-small, \
  $(patsubst %,$(TOOLS_DIR)/$(build)/%.elf,job arithmetic bytes rounding interface keys cap nist))

test-slow-mcu: mcu-programs

test-mcu: mcu-programs test-mcu-builds test-avr ## Test the C library on the host and on every chip
	RUTILE_REQUIRE_TOOLS=1 $(CARGO_TEST) --test bench -- mcu::

# $(call cmake_build,FOLDER,SOURCE,OPTIONS)
cmake_build = cmake -S $(2) -B $(TOOLS_DIR)/cmake/$(1) $(3) >/dev/null && \
  MAKEFLAGS= cmake --build $(TOOLS_DIR)/cmake/$(1) >/dev/null

TYPED_PYTHON += $(MCU)/tests/toolchains/building.py

test-mcu-builds: $(call pip,python) apt-soc apt-clang tools-avr tools-cortex-m3
	$(call apt,cmake g++)
	$(PYTEST) $(MCU)/tests/toolchains
