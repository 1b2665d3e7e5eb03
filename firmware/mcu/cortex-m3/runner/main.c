/* Runs a program for the Cortex-M3 as harness/board.h describes. It links Unicorn, which is under the GPL,
 * and so is a program of its own. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "chip.h"
#include "program.h"

static const char usage[] = "usage: runner PROGRAM.elf [--aligned | --leaks | --profile | --print]\n"
                            "  --aligned  fail at an unaligned load or store\n"
                            "  --leaks    compare the runs of each pair of requests\n"
                            "  --profile  print each function's cycles when the requests end\n"
                            "  --print    run once without a request, and print the reply and the cost";

static void serve(void)
{
    static uint8_t request[FLASH_BYTES];
    uint32_t length;
    while (fread(&length, sizeof length, 1, stdin) == 1) {
        if (length > sizeof request || fread(request, 1, length, stdin) != length)
            fail("the request is too long, or cut short");
        const outcome done = chip_run(request, length);
        length = sizeof done.cycles + sizeof done.instructions + sizeof done.stack_bytes + done.reply_bytes;
        fwrite(&length, sizeof length, 1, stdout);
        fwrite(&done.cycles, sizeof done.cycles, 1, stdout);
        fwrite(&done.instructions, sizeof done.instructions, 1, stdout);
        fwrite(&done.stack_bytes, sizeof done.stack_bytes, 1, stdout);
        fwrite(done.reply, 1, done.reply_bytes, stdout);
        fflush(stdout);
    }
}

int main(int count, char **arguments)
{
    const char *option = count == 3 ? arguments[2] : "";
    const bool leaks = !strcmp(option, "--leaks"), profile = !strcmp(option, "--profile"),
               print = !strcmp(option, "--print"), aligned = !strcmp(option, "--aligned");
    if (count != 2 + (leaks || profile || print || aligned))
        fail("%s", usage);

    chip_create(arguments[1], leaks, aligned);
    if (print) {
        const outcome done = chip_run((const uint8_t *)"", 0);
        fwrite(done.reply, 1, done.reply_bytes, stdout);
        printf("%llu modelled cycles, %u bytes of stack\n", (unsigned long long)done.cycles, done.stack_bytes);
    } else {
        serve();
    }
    if (profile)
        chip_print_profile();
    return EXIT_SUCCESS;
}
