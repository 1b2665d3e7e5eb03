# From a new key to an image that boots: `make`, or `make TARGET=otbn-pq PARAMS=ML-DSA-87`.

RUTILE ?= rutile
TARGET ?= otbn
PARAMS ?= ML-DSA-65
OUT ?= build
# Today's OTBN has no firmware for Dilithium.
SIGNER ?= $(if $(findstring ML-DSA,$(PARAMS)),otbn,otbn-star)
KEY := $(OUT)/$(PARAMS)

.DELETE_ON_ERROR:
.PHONY: boot
boot: $(OUT)/hello.bin $(KEY).sig
	$(RUTILE) boot $< --key $(KEY).pub --sig $(KEY).sig --params $(PARAMS) --target $(TARGET)

$(KEY).key:
	@mkdir -p $(@D)
	$(RUTILE) keygen --target $(SIGNER) --params $(PARAMS) --out $@ --pub $(KEY).pub

$(KEY).sig: $(OUT)/hello.bin $(KEY).key
	$(RUTILE) sign --target $(SIGNER) --key $(KEY).key --out $@ $<

$(OUT)/hello.bin: hello.c image.ld ../soc.h
	@mkdir -p $(@D)
	riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32 -Os -Wall -Wextra -Werror -ffreestanding -nostdlib \
	  -ffunction-sections -T image.ld $< -o $(OUT)/hello.elf
	riscv64-unknown-elf-objcopy -O binary $(OUT)/hello.elf $@
