// A RISC-V executable: what it loads, and where its functions are.
#pragma once

#include <elf.h>

#include <cstring>
#include <fstream>
#include <iterator>
#include <string>

#include "runner.h"

using Bytes = std::vector<uint8_t>;

inline Bytes slice(const Bytes &bytes, size_t at, size_t count) {
  if (at + count > bytes.size()) runner::fail("the program or the request is cut short");
  return {bytes.begin() + at, bytes.begin() + at + count};
}

template <typename T>
T read(const Bytes &bytes, size_t at) {
  T value;
  std::memcpy(&value, slice(bytes, at, sizeof value).data(), sizeof value);
  return value;
}

class Program {
 public:
  struct Segment {
    uint32_t address;
    Bytes bytes;
  };

  explicit Program(const char *path) {
    std::ifstream file(path, std::ios::binary);
    const Bytes elf{std::istreambuf_iterator<char>(file), {}};
    const auto header = read<Elf32_Ehdr>(elf, 0);
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) || header.e_machine != EM_RISCV) {
      runner::fail("the program is not a RISC-V ELF file");
    }
    for (size_t i = 0; i < header.e_phnum; i++) {
      const auto part = read<Elf32_Phdr>(elf, header.e_phoff + i * header.e_phentsize);
      if (part.p_type != PT_LOAD || !part.p_filesz) continue;
      segments_.push_back({part.p_paddr, slice(elf, part.p_offset, part.p_filesz)});
    }
    const auto section = [&](size_t i) { return read<Elf32_Shdr>(elf, header.e_shoff + i * header.e_shentsize); };
    for (size_t i = 0; i < header.e_shnum; i++) {
      if (section(i).sh_type == SHT_SYMTAB) read_functions(elf, section(i), section(section(i).sh_link));
    }
  }

  const std::vector<Segment> &segments() const { return segments_; }

  uint32_t address_of(const std::string &name) const {
    for (const Function &function : functions_) {
      if (function.name == name) return function.address;
    }
    runner::fail(("the program has no function " + name).c_str());
  }

  // Such as "sign+42".
  std::string describe(uint32_t pc) const {
    for (const Function &function : functions_) {
      const uint32_t offset = pc - function.address;
      if (offset < function.bytes) return function.name + "+" + std::to_string(offset);
    }
    return "no function";
  }

 private:
  struct Function {
    std::string name;
    uint32_t address, bytes;
  };

  void read_functions(const Bytes &elf, const Elf32_Shdr &symbols, const Elf32_Shdr &names) {
    for (size_t at = 0; at < symbols.sh_size; at += sizeof(Elf32_Sym)) {
      const auto symbol = read<Elf32_Sym>(elf, symbols.sh_offset + at);
      if (ELF32_ST_TYPE(symbol.st_info) != STT_FUNC) continue;
      std::string name;
      while (const char next = read<char>(elf, names.sh_offset + symbol.st_name + name.size())) name += next;
      functions_.push_back({name, symbol.st_value, symbol.st_size});
    }
  }

  std::vector<Segment> segments_;
  std::vector<Function> functions_;
};
