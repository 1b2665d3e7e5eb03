/* Runs an AVR program on simavr, one request at a time, as ../../harness/board.h describes.
 *
 * This program links simavr, which is under the GPL. It is a tool of its own and no part of the library. */
#include <inttypes.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_core.h>
#include <simavr/sim_io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "audit.h"
#include "program.h"
#include "wiring.h"

#define USAGE                                                                                       \
    "usage: runner [--profile] [--secret OFFSET:BYTES]... PROGRAM.elf\n"                            \
    "  --profile  list each function's cycles on the standard error\n"                              \
    "  --secret   fail if these bytes of a request steer anything or stay on the stack,\n"  \
    "             or if a later request takes another path than the first"

/* Signing reaches its cap on attempts sooner. */
#define MAX_CYCLES (UINT64_C(1) << 36)
#define MAX_REPLY_BYTES 0x10000
#define JUNK 0xA5

typedef struct {
    avr_t *chip;
    audit *audit;      /* or null */
    uint64_t *profile; /* cycles by pc, or null */
    uint16_t statics_end, library_statics;
} bench;

typedef struct {
    bool is_measuring, is_over;
    uint64_t executed;
    uint64_t cycles, instructions;
    uint16_t stack_top, stack_bottom, stack_bytes;
    size_t reply_bytes;
    uint8_t reply[MAX_REPLY_BYTES];
} run;

static void on_command(avr_t *chip, avr_io_addr_t address, uint8_t command, void *context)
{
    run *r = context;
    (void)address;
    r->is_measuring = command == WIRING_START;
    if (command == WIRING_START) {
        r->cycles -= chip->cycle, r->instructions -= r->executed;
        /* The return address of board_start is not the caller's stack. */
        r->stack_top = r->stack_bottom = data_word(chip, R_SPL) + chip->address_size;
    } else if (command == WIRING_STOP) {
        r->cycles += chip->cycle, r->instructions += r->executed;
        r->stack_bytes = r->stack_top - r->stack_bottom;
    } else {
        r->is_over = true;
    }
}

static void on_reply(avr_t *chip, avr_io_addr_t address, uint8_t byte, void *context)
{
    run *r = context;
    (void)chip, (void)address;
    if (r->reply_bytes == MAX_REPLY_BYTES)
        fail("the reply is longer than %d bytes", MAX_REPLY_BYTES);
    r->reply[r->reply_bytes++] = byte;
}

/* Code moves the stack by writing SPH, SREG and SPL, and the pointer means nothing in between. */
static bool is_moving_stack(const avr_t *chip)
{
    const uint16_t out_with_any_register = flash_word(chip, chip->pc) & 0xFE0F;
    return out_with_any_register == 0xBE0F || out_with_any_register == 0xBE0D;
}

static void watch_stack(const bench *b, run *r)
{
    const avr_t *chip = b->chip;
    const uint16_t pointer = data_word(chip, R_SPL);
    if (pointer >= r->stack_bottom || is_moving_stack(chip))
        return;
    r->stack_bottom = pointer;
    if (pointer + 1 < b->statics_end)
        fail("the stack overflows the %s's RAM at %s", chip->mmcu, program_describe(chip->pc));
}

static void execute(const bench *b, run *r)
{
    avr_t *chip = b->chip;
    avr_reset(chip);
    memset(chip->data, JUNK, 32);
    memset(chip->data + chip->ioend + 1, JUNK, chip->ramend - chip->ioend);
    memset(r, 0, sizeof *r);
    r->stack_bottom = chip->ramend;
    chip->cycle = 0;

    while (!r->is_over) {
        const uint32_t pc = chip->pc;
        const uint64_t before = chip->cycle;
        const bool was_measuring = r->is_measuring;
        if (b->audit)
            audit_step(b->audit);
        chip->run_cycle_count = 0; /* one instruction only */
        chip->pc = avr_run_one(chip);
        r->executed++;
        if (chip->state != cpu_Running || chip->pc >= chip->codeend || !chip->pc)
            fail("the program crashed at %s", program_describe(pc));
        if (chip->pc == pc || chip->cycle > MAX_CYCLES)
            fail("the program never ends, at %s", program_describe(pc));
        if (b->profile && r->is_measuring)
            b->profile[pc] += chip->cycle - before;
        if (b->audit && was_measuring && !r->is_measuring)
            audit_check_stack(b->audit, b->statics_end);
        watch_stack(b, r);
    }
}

static void print_profile(const bench *b)
{
    for (const symbol *s = program.symbols; s < program.symbols + program.symbol_count; s++) {
        uint64_t cycles = 0;
        for (uint32_t pc = s->address; s->is_function && pc < s->address + s->size && pc < WIRING_REQUEST; pc++)
            cycles += b->profile[pc], b->profile[pc] = 0;
        if (cycles)
            fprintf(stderr, "%12" PRIu64 " %s\n", cycles, s->name);
    }
}

/* Puts the next request into the flash, unless the input has ended. */
static bool receive(avr_t *chip)
{
    uint8_t prefix[4];
    if (fread(prefix, sizeof prefix, 1, stdin) != 1)
        return false;
    const size_t bytes = prefix[0] | prefix[1] << 8 | prefix[2] << 16 | (size_t)prefix[3] << 24;
    const size_t room = chip->flashend + 1 - WIRING_REQUEST;
    if (bytes > room)
        fail("a request of %zu bytes does not fit the %zu of the %s's spare flash", bytes, room, chip->mmcu);
    memset(chip->flash + WIRING_REQUEST, 0xFF, room);
    if (fread(chip->flash + WIRING_REQUEST, 1, bytes, stdin) != bytes)
        fail("the request is cut short");
    return true;
}

static void send_number(FILE *out, uint64_t number, unsigned bytes)
{
    for (; bytes; bytes--, number >>= 8)
        fputc(number & 0xFF, out);
}

static void answer(FILE *out, const bench *b, const run *r)
{
    if (b->audit)
        audit_finish(b->audit);
    send_number(out, 8 + 8 + 4 + r->reply_bytes, 4);
    send_number(out, r->cycles, 8);
    send_number(out, r->instructions, 8);
    send_number(out, r->stack_bytes + b->library_statics, 4);
    fwrite(r->reply, 1, r->reply_bytes, out);
    if (fflush(out))
        fail("cannot write the answer");
}

/* Every static but the harness's arena counts as the library's. */
static void find_statics(bench *b)
{
    const symbol *arena = program_symbol("arena");
    b->statics_end = program_address("_end", true) - RAM_BASE;
    b->library_statics = b->statics_end - (b->chip->ioend + 1) - (arena ? arena->size : 0);
}

static void apply_options(bench *b, char **option, char **end)
{
    for (; option < end; option++) {
        uint32_t offset, bytes;
        char extra;
        if (!strcmp(*option, "--profile")) {
            b->profile = allocate(WIRING_REQUEST, sizeof *b->profile);
        } else if (!strcmp(*option, "--secret") && ++option < end &&
                   sscanf(*option, "%" SCNu32 ":%" SCNu32 "%c", &offset, &bytes, &extra) == 2) {
            b->audit = b->audit ? b->audit : audit_new(b->chip);
            audit_add_secret(b->audit, offset, bytes);
        } else {
            fail(USAGE);
        }
    }
}

int main(int argc, char **argv)
{
    static run r;
    if (argc < 2 || argv[argc - 1][0] == '-')
        fail(USAGE);

    /* simavr prints to the standard output, which must carry only answers. */
    FILE *out = fdopen(dup(STDOUT_FILENO), "wb");
    if (!out || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        fail("cannot use the standard output");

    bench b = {.chip = chip_load(argv[argc - 1])};
    apply_options(&b, argv + 1, argv + argc - 1);
    find_statics(&b);
    avr_register_io_write(b.chip, WIRING_COMMAND, on_command, &r);
    avr_register_io_write(b.chip, WIRING_REPLY, on_reply, &r);

    while (receive(b.chip)) {
        execute(&b, &r);
        if (b.profile)
            print_profile(&b);
        answer(out, &b, &r);
    }
    return EXIT_SUCCESS;
}
