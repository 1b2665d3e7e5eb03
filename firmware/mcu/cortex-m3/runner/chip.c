#include "chip.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unicorn/unicorn.h>

#include "leaks.h"
#include "program.h"
#include "timing.h"

#define DWT_PAGE 0xE0001000u
#define DWT_CYCCNT 4
#define SYSTEM_CONTROL_PAGE 0xE000E000u
#define PAGE_BYTES 4096
#define RAM_AT_POWER_UP 0xA5

/* More than signing takes before it gives up. */
#define MAX_CYCLES UINT64_C(8000000000)

static uc_engine *engine;
static uint8_t flash[FLASH_BYTES] __attribute__((aligned(4096)));
static uint8_t ram[RAM_BYTES] __attribute__((aligned(PAGE_BYTES)));
static instruction decoded[FLASH_BYTES / 2];
static uint64_t spent[FLASH_BYTES / 2];
static bool checks_leaks, traps_unaligned;

static struct {
    uint32_t start, stop, declassify, request, result, stack_limit;
} symbols;

static struct {
    const instruction *previous;
    uint32_t next_pc;
    uint64_t cycles, instructions;
    uint32_t first_sp, lowest_sp;
    bool is_measuring, has_exited;
} run;

static void require(uc_err error)
{
    if (error)
        fail("%s, near %#x in %s", uc_strerror(error), run.next_pc, program_function(run.next_pc));
}

static uint32_t reg(unsigned number)
{
    uint32_t value = 0;
    if (number < PC)
        uc_reg_read(engine, number == SP ? UC_ARM_REG_SP : number == LR ? UC_ARM_REG_LR : UC_ARM_REG_R0 + number,
                    &value);
    return value;
}

static uint8_t *in_ram(uint32_t address, uint32_t bytes)
{
    if ((uint64_t)(address - RAM_START) + bytes > RAM_BYTES)
        fail("%u bytes at %#x are not in RAM", bytes, address);
    return ram + (address - RAM_START);
}

static const instruction *instruction_at(uint32_t pc)
{
    const uint32_t offset = pc - FLASH_START;
    if (offset > FLASH_BYTES - 4)
        fail("the program left its flash, for %#x", pc);
    if (decoded[offset / 2].kind == NOT_DECODED) {
        uint16_t halves[2];
        memcpy(halves, flash + offset, sizeof halves);
        decoded[offset / 2] = decode(halves[0], halves[1]);
    }
    return &decoded[offset / 2];
}

/* The cost of not continuing with the next instruction. Unicorn reports neither a taken branch nor an
 * instruction that an IT block skips, which takes one cycle. */
static unsigned detour_cycles(const instruction *it, uint32_t pc)
{
    const instruction *from = run.previous;
    if ((from->kind >= BRANCH && from->kind <= BRANCH_TABLE) || from->results >> PC)
        return refill_cycles(from, it, pc);
    unsigned skipped = 0;
    for (uint32_t at = run.next_pc; at < pc; at += instruction_at(at)->bytes)
        skipped++;
    return skipped;
}

static void watch_stack(uint32_t pc)
{
    const uint32_t sp = reg(SP);
    if (sp < symbols.stack_limit)
        fail("the stack overflowed in %s", program_function(pc));
    if (run.is_measuring && sp < run.lowest_sp)
        run.lowest_sp = sp;
}

static void watch_calls(uint32_t pc)
{
    if (pc == symbols.start) {
        run.is_measuring = true;
        run.first_sp = run.lowest_sp = reg(SP);
    } else if (pc == symbols.stop) {
        const uint32_t used = run.first_sp - run.lowest_sp;
        run.is_measuring = false;
        if (checks_leaks)
            leaks_finish(in_ram(run.lowest_sp, used), used);
    } else if (pc == symbols.declassify && checks_leaks && run.is_measuring) {
        leaks_declassify(in_ram(reg(0), reg(1)), reg(1));
    }
}

/* Called before each instruction that executes. */
static void step(uc_engine *uc, uint64_t address, uint32_t size, void *unused)
{
    const uint32_t pc = (uint32_t)address;
    const instruction *it = instruction_at(pc);
    uint32_t a = 0, b = 0;
    unsigned cycles = 0;

    (void)size, (void)unused;
    if (run.previous->moves_stack)
        watch_stack(pc);
    if (pc != run.next_pc) {
        cycles = detour_cycles(it, pc);
        if (run.cycles > MAX_CYCLES)
            fail("the program has not ended after %" PRIu64 " cycles", MAX_CYCLES);
    }
    watch_calls(pc);

    if (it->kind == LONG_MULTIPLY || it->kind == DIVIDE) {
        a = reg(it->rn), b = reg(it->rm);
    } else if (it->rn == SP && it->rm == NO_REGISTER && !checks_leaks) {
        a = (uint32_t)it->offset; /* Only the alignment matters, and the stack's is known. */
    } else if (it->rn != NO_REGISTER) {
        a = reg(it->rn) + (reg(it->rm) << it->shift) + (uint32_t)it->offset;
    } else if (it->kind == ILLEGAL) {
        fail("a Cortex-M3 lacks the instruction at %#x in %s", pc, program_function(pc));
    } else if (it->kind == BREAKPOINT) {
        run.has_exited = true;
        uc_emu_stop(uc);
    }
    if (traps_unaligned && (it->kind == LOAD || it->kind == STORE) && it->rn != PC && a % it->size)
        fail("an unaligned access, at %#x in %s", pc, program_function(pc));
    cycles += execution_cycles(it, pc, run.previous, a, b);

    run.cycles += cycles;
    if (run.is_measuring) {
        run.instructions++;
        spent[it - decoded] += cycles;
        if (checks_leaks)
            leaks_step(it, pc, a);
    }
    run.previous = it;
    run.next_pc = pc + it->bytes;
}

static uint64_t read_dwt(uc_engine *uc, uint64_t offset, unsigned size, void *unused)
{
    (void)uc, (void)size, (void)unused;
    return offset == DWT_CYCCNT ? (uint32_t)run.cycles : 0;
}

static void write_dwt(uc_engine *uc, uint64_t offset, unsigned size, uint64_t value, void *unused)
{
    (void)uc, (void)offset, (void)size, (void)value, (void)unused;
}

static void load_flash(const char *path)
{
    program_load(path, EM_ARM, "an Arm");
    for (const segment *s = program.segments; s < program.segments + program.segment_count; s++) {
        const uint32_t offset = s->address - FLASH_START;
        if ((uint64_t)offset + s->size > FLASH_BYTES)
            fail("%s does not lie in the flash of an STM32F207", path);
        memcpy(flash + offset, s->bytes, s->size);
    }
}

void chip_create(const char *path, bool with_leak_checks, bool with_traps)
{
    uc_hook hook;
    load_flash(path);
    checks_leaks = with_leak_checks;
    traps_unaligned = with_traps;
    symbols.start = program_address("board_start", false);
    symbols.stop = program_address("board_stop", false);
    symbols.declassify = program_address("rutile_declassify", false);
    symbols.request = program_address("board_request_area", true);
    symbols.result = program_address("board_result", true);
    symbols.stack_limit = program_address("board_stack_limit", true);

    /* UC_MODE_MCLASS would override the model. */
    require(uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &engine));
    require(uc_ctl_set_cpu_model(engine, UC_CPU_ARM_CORTEX_M3));
    require(uc_mem_map_ptr(engine, FLASH_START, FLASH_BYTES, UC_PROT_READ | UC_PROT_EXEC, flash));
    require(uc_mem_map_ptr(engine, RAM_START, RAM_BYTES, UC_PROT_READ | UC_PROT_WRITE, ram));
    require(uc_mem_map(engine, SYSTEM_CONTROL_PAGE, PAGE_BYTES, UC_PROT_READ | UC_PROT_WRITE));
    require(uc_mmio_map(engine, DWT_PAGE, PAGE_BYTES, read_dwt, NULL, write_dwt, NULL));
    require(uc_hook_add(engine, &hook, UC_HOOK_CODE, (void *)step, NULL, 1, 0));
}

outcome chip_run(const uint8_t *request, size_t request_bytes)
{
    static const instruction nothing = {.kind = DATA};
    const uint32_t request_offset = symbols.request - FLASH_START, zero = 0;
    uint32_t vectors[2], result[2];

    if (request_offset + request_bytes > FLASH_BYTES)
        fail("a request of %zu bytes does not fit in flash", request_bytes);
    memcpy(flash + request_offset, request, request_bytes);
    memset(ram, RAM_AT_POWER_UP, sizeof ram);
    memcpy(vectors, flash, sizeof vectors);
    memset(&run, 0, sizeof run);
    run.previous = &nothing;
    run.next_pc = vectors[1] & ~1u;
    for (int number = UC_ARM_REG_R0; number <= UC_ARM_REG_R12; number++)
        require(uc_reg_write(engine, number, &zero));
    require(uc_reg_write(engine, UC_ARM_REG_LR, &zero));
    require(uc_reg_write(engine, UC_ARM_REG_SP, &vectors[0]));

    const uc_err error = uc_emu_start(engine, vectors[1], 0, 0, 0);
    if (!run.has_exited)
        require(error ? error : UC_ERR_EXCEPTION);

    /* The cycles are those that the program read from the counter, as it would on a board. */
    memcpy(result, in_ram(symbols.result, sizeof result), sizeof result);
    return (outcome){.cycles = result[0],
                     .instructions = run.instructions,
                     .stack_bytes = run.first_sp - run.lowest_sp,
                     .reply_bytes = result[1],
                     .reply = in_ram(symbols.result + sizeof result, result[1])};
}

void chip_print_profile(void)
{
    const char *function = "";
    uint64_t cycles = 0;
    for (uint32_t i = 0; i <= FLASH_BYTES / 2; i++) {
        const bool is_end = i == FLASH_BYTES / 2;
        if (!is_end && !spent[i])
            continue;
        const char *name = is_end ? "" : program_function(FLASH_START + 2 * i);
        if (name != function && cycles) {
            fprintf(stderr, "%12" PRIu64 " %s\n", cycles, function);
            cycles = 0;
        }
        function = name;
        cycles += is_end ? 0 : spent[i];
    }
}
