#include "program.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "wiring.h"

#define ARCHITECTURE_MASK 0x7F
#define RAM_BASE 0x800000 /* where the linker puts data addresses */

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        fail("out of memory");
    return memory;
}

static avr_t *make_chip(const char *path, unsigned architecture)
{
    const char *name = architecture == 51 ? "atmega1284p" : architecture == 6 ? "atmega2560" : NULL;
    if (!name)
        fail("%s is for avr%u, not for the ATmega1284P or the ATmega2560", path, architecture);
    avr_t *chip = avr_make_mcu_by_name(name);
    if (!chip || avr_init(chip))
        fail("simavr cannot make an %s", name);
    return chip;
}

static void load_flash(avr_t *chip, Elf *elf, const char *path)
{
    size_t file_bytes;
    const char *file = elf_rawfile(elf, &file_bytes);
    GElf_Phdr segment;

    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type != PT_LOAD || !segment.p_filesz || segment.p_paddr >= RAM_BASE)
            continue;
        if (segment.p_offset + segment.p_filesz > file_bytes)
            fail("%s is cut short", path);
        if (segment.p_paddr + segment.p_filesz > WIRING_REQUEST)
            fail("%s reaches the flash that is kept for requests", path);
        memcpy(chip->flash + segment.p_paddr, file + segment.p_offset, segment.p_filesz);
        chip->codeend = segment.p_paddr + segment.p_filesz;
    }
}

static void load_symbols(program *p, Elf *elf)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
            continue;
        Elf_Data *table = elf_getdata(section, NULL);
        GElf_Sym entry;
        p->symbols = allocate(header.sh_size / sizeof(Elf32_Sym), sizeof(symbol));
        for (int i = 0; gelf_getsym(table, i, &entry); i++) {
            const char *name = elf_strptr(elf, header.sh_link, entry.st_name);
            /* libgcc's routines have a size but no type. */
            int is_function = entry.st_size && entry.st_value < RAM_BASE && GELF_ST_TYPE(entry.st_info) != STT_OBJECT;
            if (name)
                p->symbols[p->symbol_count++] = (symbol){name, entry.st_value % RAM_BASE, entry.st_size, is_function};
        }
        return;
    }
}

program program_load(const char *path)
{
    int file = open(path, O_RDONLY);
    if (file < 0)
        fail("cannot open %s: %s", path, strerror(errno));
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    GElf_Ehdr header;
    if (!elf || !gelf_getehdr(elf, &header) || header.e_machine != EM_AVR || header.e_type != ET_EXEC)
        fail("%s is not an AVR executable", path);

    program p = {make_chip(path, header.e_flags & ARCHITECTURE_MASK), NULL, 0};
    load_flash(p.chip, elf, path);
    load_symbols(&p, elf);
    return p;
}

const symbol *program_symbol(const program *p, const char *name)
{
    for (const symbol *s = p->symbols; s < p->symbols + p->symbol_count; s++)
        if (!strcmp(s->name, name))
            return s;
    return NULL;
}

const symbol *program_function_at(const program *p, uint32_t pc)
{
    for (const symbol *s = p->symbols; s < p->symbols + p->symbol_count; s++)
        if (s->is_function && pc - s->address < s->size)
            return s;
    return NULL;
}

const char *program_describe(const program *p, uint32_t pc)
{
    static char text[128];
    const symbol *function = program_function_at(p, pc);
    if (function)
        snprintf(text, sizeof text, "%s+0x%x (0x%x)", function->name, pc - function->address, pc);
    else
        snprintf(text, sizeof text, "0x%x", pc);
    return text;
}
