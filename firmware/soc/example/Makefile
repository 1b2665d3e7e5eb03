# From a new key to an image that boots: `make`, or `make TARGET=otbn-pq PARAMS=ML-DSA-87`.

RUTILE ?= rutile
TARGET ?= otbn
PARAMS ?= ML-DSA-65
OUT ?= build
KEY := $(OUT)/$(PARAMS)

.DELETE_ON_ERROR:
.PHONY: boot
boot: $(OUT)/hello.bin $(KEY).sig
	$(RUTILE) boot $< --key $(KEY).pub --sig $(KEY).sig --target $(TARGET)

$(KEY).key:
	@mkdir -p $(@D)
	$(RUTILE) keygen --params $(PARAMS) --out $@ --pub $(KEY).pub

$(KEY).sig: $(OUT)/hello.bin $(KEY).key
	$(RUTILE) sign --key $(KEY).key --out $@ $<

# `start` is the only function, so it comes first.
$(OUT)/hello.bin: hello.c ../soc.h
	@mkdir -p $(@D)
	riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32 -Os -Wall -Wextra -Werror -ffreestanding -nostdlib \
	  -Wl,-Ttext=0x20002000,--entry=start $< -o $(OUT)/hello.elf
	riscv64-unknown-elf-objcopy -O binary $(OUT)/hello.elf $@
