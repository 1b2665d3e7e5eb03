# The C library on the host: both builds under AddressSanitizer and UndefinedBehaviorSanitizer.
# crates/bench/tests/bench/mcu runs these programs.

include firmware/mcu/harness/target.mk

TOOLS += tools-mcu-host

SANITIZED := $(CC) -O2 -g1 -pedantic -Wconversion -fsanitize=address,undefined -fno-sanitize-recover=all \
  -Dmain=board_main

host_CC := $(SANITIZED)
host_BOARD := $(MCU)/harness/host.c
$(eval $(call mcu_target,host))

host-small_CC := $(SANITIZED) -DRUTILE_MLDSA_SMALL=1
host-small_BOARD := $(host_BOARD)
$(eval $(call mcu_target,host-small))

.PHONY: tools-mcu-host
tools-mcu-host: $(foreach build,host host-small,$(TOOLS_DIR)/$(build)/job.elf)
