#include "program.h"

#include <elf.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FILE_BYTES (16u << 20)

uint8_t flash[FLASH_BYTES] __attribute__((aligned(4096)));

static uint8_t file[MAX_FILE_BYTES + 1] __attribute__((aligned(4))); /* The last zero ends any name. */
static size_t file_bytes, symbol_count;
static const Elf32_Sym *symbols;
static uint32_t names;

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

static const void *part(uint64_t offset, uint64_t bytes)
{
    if (offset + bytes > file_bytes)
        fail("the ELF file is cut short");
    return file + offset;
}

static const Elf32_Shdr *section(const Elf32_Ehdr *header, uint64_t index)
{
    return part(header->e_shoff + index * sizeof(Elf32_Shdr), sizeof(Elf32_Shdr));
}

void program_load(const char *path)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        fail("cannot open %s", path);
    file_bytes = fread(file, 1, MAX_FILE_BYTES, stream);
    fclose(stream);

    const Elf32_Ehdr *header = (const Elf32_Ehdr *)file;
    if (memcmp(file, ELFMAG, SELFMAG) || file[EI_CLASS] != ELFCLASS32 || header->e_machine != EM_ARM)
        fail("%s is not an ELF file for Arm", path);
    const Elf32_Phdr *segment = part(header->e_phoff, header->e_phnum * sizeof *segment);
    for (const Elf32_Phdr *end = segment + header->e_phnum; segment < end; segment++) {
        const uint32_t offset = segment->p_paddr - FLASH_START;
        if (segment->p_type != PT_LOAD || !segment->p_filesz)
            continue;
        if ((uint64_t)offset + segment->p_filesz > FLASH_BYTES)
            fail("%s does not lie in the flash of an STM32F207", path);
        memcpy(flash + offset, part(segment->p_offset, segment->p_filesz), segment->p_filesz);
    }
    for (unsigned i = 0; i < header->e_shnum; i++) {
        const Elf32_Shdr *table = section(header, i);
        if (table->sh_type == SHT_SYMTAB) {
            symbols = part(table->sh_offset, table->sh_size);
            symbol_count = table->sh_size / sizeof *symbols;
            names = section(header, table->sh_link)->sh_offset;
        }
    }
}

static const char *name_of(const Elf32_Sym *symbol)
{
    return part((uint64_t)names + symbol->st_name, 1);
}

/* Bit 0 of a function's value says that it is Thumb code. */
static uint32_t address_of(const Elf32_Sym *symbol)
{
    return ELF32_ST_TYPE(symbol->st_info) == STT_FUNC ? symbol->st_value & ~1u : symbol->st_value;
}

uint32_t program_symbol(const char *name, int required)
{
    for (size_t i = 0; i < symbol_count; i++)
        if (!strcmp(name_of(&symbols[i]), name))
            return address_of(&symbols[i]);
    if (required)
        fail("the program has no symbol %s", name);
    return 0;
}

const char *program_function(uint32_t address)
{
    for (const Elf32_Sym *it = symbols; it < symbols + symbol_count; it++)
        if (ELF32_ST_TYPE(it->st_info) == STT_FUNC && address - address_of(it) < it->st_size)
            return name_of(it);
    return "?";
}
