#include "program.h"

#include <errno.h>
#include <fcntl.h>
#include <libelf.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

executable program;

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

static bool read_segments(Elf *elf)
{
    size_t count;
    const Elf32_Phdr *headers = elf32_getphdr(elf);
    if (!headers || elf_getphdrnum(elf, &count))
        return false;
    program.segments = allocate(count, sizeof(segment));
    for (const Elf32_Phdr *it = headers; it < headers + count; it++) {
        if (it->p_type != PT_LOAD || !it->p_filesz)
            continue;
        const Elf_Data *data = elf_getdata_rawchunk(elf, it->p_offset, it->p_filesz, ELF_T_BYTE);
        if (!data)
            return false;
        program.segments[program.segment_count++] = (segment){it->p_paddr, it->p_filesz, data->d_buf};
    }
    return true;
}

static bool read_symbols(Elf *elf, const Elf_Data *table, size_t names, bool is_arm)
{
    if (!table)
        return false;
    const Elf32_Sym *entries = table->d_buf;
    const size_t count = table->d_size / sizeof *entries;
    program.symbols = allocate(count, sizeof(symbol));
    for (const Elf32_Sym *it = entries; it < entries + count; it++) {
        const char *name = elf_strptr(elf, names, it->st_name);
        if (!name)
            return false;
        /* The routines of AVR's libgcc have a size but no type. On Arm, bit 0 marks Thumb code. */
        const unsigned type = ELF32_ST_TYPE(it->st_info);
        const Elf32_Shdr *home = elf32_getshdr(elf_getscn(elf, it->st_shndx));
        const bool is_function = it->st_size && type != STT_OBJECT && home && home->sh_flags & SHF_EXECINSTR;
        const uint32_t address = is_arm && type == STT_FUNC ? it->st_value & ~1u : it->st_value;
        program.symbols[program.symbol_count++] = (symbol){name, address, it->st_size, is_function};
    }
    return true;
}

static bool read_sections(Elf *elf, const Elf32_Ehdr *file)
{
    /* libelf shows no sections if their table, at the file's end, is cut off. */
    if (file->e_shnum && !elf_nextscn(elf, NULL))
        return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const Elf32_Shdr *header = elf32_getshdr(section);
        if (header && header->sh_type == SHT_SYMTAB)
            return read_symbols(elf, elf_getdata(section, NULL), header->sh_link, file->e_machine == EM_ARM);
    }
    return true;
}

void program_load(const char *path, unsigned machine, const char *kind)
{
    const int file = open(path, O_RDONLY);
    if (file < 0)
        fail("cannot open %s: %s", path, strerror(errno));
    elf_version(EV_CURRENT);
    /* It is never closed, since it owns the names and the segments' bytes. */
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    const Elf32_Ehdr *header = elf32_getehdr(elf);
    if (!header || header->e_machine != machine || header->e_type != ET_EXEC)
        fail("%s is not %s executable", path, kind);
    program.flags = header->e_flags;
    if (!read_segments(elf) || !read_sections(elf, header))
        fail("%s is cut short or damaged", path);
}

const symbol *program_symbol(const char *name)
{
    for (size_t i = 0; i < program.symbol_count; i++)
        if (!strcmp(program.symbols[i].name, name))
            return &program.symbols[i];
    return NULL;
}

uint32_t program_address(const char *name, bool required)
{
    const symbol *found = program_symbol(name);
    if (!found && required)
        fail("the program has no symbol %s", name);
    return found ? found->address : 0;
}

static const symbol *function_at(uint32_t pc)
{
    for (size_t i = 0; i < program.symbol_count; i++) {
        const symbol *it = &program.symbols[i];
        if (it->is_function && pc - it->address < it->size)
            return it;
    }
    return NULL;
}

const char *program_function(uint32_t pc)
{
    const symbol *function = function_at(pc);
    return function ? function->name : "?";
}

const char *program_describe(uint32_t pc)
{
    static char text[128];
    const symbol *function = function_at(pc);
    if (function)
        snprintf(text, sizeof text, "%s+0x%x (0x%x)", function->name, pc - function->address, pc);
    else
        snprintf(text, sizeof text, "0x%x", pc);
    return text;
}
