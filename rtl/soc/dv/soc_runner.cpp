// Runs a program in the ROM of the Verilated SoC, once for each request.
//
//     runner PROGRAM.elf          speaks the protocol of firmware/mcu/harness/board.h
//     runner PROGRAM.elf --boot   speaks that of crates/opentitan/src/boot/mod.rs
#include <elf.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <iterator>
#include <string>

#include "../../../firmware/soc/soc.h"
#include "Vmodel.h"
#include "runner.h"

namespace {

using Bytes = std::vector<uint8_t>;
using runner::fail;

// Over ten times the slowest boot, and hundreds of signing attempts.
constexpr uint64_t kMostRomCycles = 100'000'000, kMostJobCycles = 2'000'000'000;
// Phase 0 is not measured. In a boot, it is the image's.
constexpr size_t kPhases = 8;

template <typename T>
T read(const Bytes &bytes, size_t at) {
  T value;
  if (at + sizeof value > bytes.size()) fail("the program or the request is cut short");
  std::memcpy(&value, &bytes[at], sizeof value);
  return value;
}

template <typename T>
void append(Bytes &bytes, T value) {
  for (size_t i = 0; i < sizeof value; i++) bytes.push_back(value >> 8 * i);
}

enum Ending : uint32_t { kRunning, kExited, kTrapped };

struct Run {
  Ending ending = kRunning;
  uint32_t status = 0, verdict = 0, detail = 0, phase = 0;
  uint32_t retired = 0, stack_start = 0, stack_lowest = 0;
  std::array<uint64_t, kPhases> cycles{};
  Bytes output;

  void store(uint32_t address, uint32_t data) {
    switch (address) {
      case SOC_OUTPUT: output.push_back(data); break;
      case SOC_EXIT: ending = kExited, status = data; break;
      case SOC_TRAP: ending = kTrapped, status = data; break;
      case SOC_STACK: stack_start = stack_lowest = data; break;
      case SOC_RETIRED: retired = data - retired; break;
      // Once the ROM has decided, an image cannot rewrite the record.
      case SOC_PHASE: if (!verdict) phase = data % kPhases; break;
      case SOC_DETAIL: if (!verdict) detail = data; break;
      case SOC_VERDICT: if (!verdict) verdict = data, phase = 0; break;
      default: if (phase && address >= SOC_RAM) stack_lowest = std::min(stack_lowest, address);
    }
  }
};

class Soc {
 public:
  void reset() {
    model_.rst_ni = 1;
    tick();
    model_.rst_ni = 0;
    tick();
  }

  void program(uint32_t address, uint32_t end, const Bytes &bytes, size_t from, size_t count) {
    if (address % 4 || address > end || count > end - address || from + count > bytes.size()) {
      fail("the program or the request does not fit in the SoC's memory");
    }
    model_.program_i = 1;
    for (size_t at = 0; at < count; at += 4) {
      uint32_t word = 0;
      std::memcpy(&word, &bytes[from + at], std::min<size_t>(4, count - at));
      model_.program_address_i = address + at;
      model_.program_data_i = word;
      tick();
    }
    model_.program_i = 0;
  }

  void load(const char *path) {
    std::ifstream file(path, std::ios::binary);
    const Bytes elf{std::istreambuf_iterator<char>(file), {}};
    const auto header = read<Elf32_Ehdr>(elf, 0);
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) || header.e_machine != EM_RISCV) {
      fail("the program is not a RISC-V ELF file");
    }
    for (size_t i = 0; i < header.e_phnum; i++) {
      const auto part = read<Elf32_Phdr>(elf, header.e_phoff + i * header.e_phentsize);
      if (part.p_type != PT_LOAD || !part.p_filesz) continue;
      program(part.p_paddr, SOC_ROM_DATA, elf, part.p_offset, part.p_filesz);
    }
  }

  // Runs from reset until the program ends, or `goes_on` says no.
  template <typename Condition>
  Run run(Condition goes_on) {
    Run run;
    model_.rst_ni = 1;
    for (uint64_t cycle = 0; run.ending == kRunning && goes_on(run, cycle); cycle++) {
      tick();
      run.cycles[run.phase]++;
      if (model_.store_o) run.store(model_.store_address_o, model_.store_data_o);
    }
    return run;
  }

 private:
  void tick() {
    for (const int level : {0, 1}) {
      model_.clk_i = level;
      model_.eval();
    }
  }

  Vmodel model_;
};

Bytes job(Soc &soc, const Bytes &request) {
  soc.program(SOC_FLASH, SOC_FLASH_END, request, 0, request.size());
  const Run run = soc.run([](const Run &, uint64_t cycle) { return cycle < kMostJobCycles; });
  if (run.ending == kRunning) fail("the program did not end");
  if (run.ending == kTrapped) {
    std::fprintf(stderr, "Ibex took an exception at %#x\n", run.status);
    std::exit(2);
  }
  Bytes answer;
  append<uint64_t>(answer, run.cycles[1]);
  append<uint64_t>(answer, run.retired);
  append<uint32_t>(answer, run.stack_start - run.stack_lowest);
  answer.insert(answer.end(), run.output.begin(), run.output.end());
  return answer;
}

Bytes boot(Soc &soc, const Bytes &request) {
  const auto image_cycles = read<uint64_t>(request, 0);
  const size_t rom_bytes = read<uint32_t>(request, 8), rom = 12, flash = rom + rom_bytes;
  soc.program(SOC_ROM_DATA, SOC_ROM_END, request, rom, rom_bytes);
  soc.program(SOC_FLASH, SOC_FLASH_END, request, flash, request.size() - flash);
  uint64_t decided = 0;
  const Run run = soc.run([&](const Run &so_far, uint64_t cycle) {
    if (so_far.verdict) return cycle - decided <= image_cycles;
    decided = cycle;
    return cycle < kMostRomCycles;
  });
  Bytes answer;
  for (const uint32_t word : {run.verdict, run.detail, uint32_t{run.ending}, run.status}) append(answer, word);
  for (const uint64_t cycles : run.cycles) append(answer, cycles);
  answer.insert(answer.end(), run.output.begin(), run.output.end());
  return answer;
}

}  // namespace

int main(int count, char **arguments) {
  const bool boots = count == 3 && arguments[2] == std::string("--boot");
  if (count != 2 && !boots) fail("usage: runner PROGRAM.elf [--boot]");
  static Soc soc;
  soc.reset();
  soc.load(arguments[1]);

  // As runner::serve, but for requests that need not be whole words.
  for (uint32_t length; std::fread(&length, 4, 1, stdin) == 1;) {
    Bytes request(length);
    if (std::fread(request.data(), 1, length, stdin) != length) fail("the request is cut short");
    soc.reset();
    const Bytes answer = boots ? boot(soc, request) : job(soc, request);
    length = answer.size();
    std::fwrite(&length, 4, 1, stdout);
    std::fwrite(answer.data(), 1, length, stdout);
    std::fflush(stdout);
  }
}
