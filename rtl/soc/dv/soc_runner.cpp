// Runs a program in the ROM of the Verilated SoC, once for each request.
//
//     runner PROGRAM.elf           speaks the protocol of firmware/mcu/harness/board.h
//     runner PROGRAM.elf --leaks   does too, and compares the runs of each pair of requests
//     runner PROGRAM.elf --boot    speaks that of crates/targets/src/soc/mod.rs
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <optional>
#include <string>

#include "../../../firmware/soc/soc.h"
#include "Vmodel.h"
#include "leaks.h"
#include "program.h"

namespace {

// Over ten times the slowest boot, and hundreds of signing attempts.
constexpr uint64_t kMostRomCycles = 100'000'000, kMostJobCycles = 2'000'000'000;
// Phase 0 is not measured. In a boot, it is the image's.
constexpr size_t kPhases = 8;

Bytes slice(const Bytes &request, size_t at, size_t count) {
  if (at + count > request.size()) fail("the request is cut short");
  return {request.begin() + at, request.begin() + at + count};
}

template <typename T>
T read(const Bytes &request, size_t at) {
  T value;
  std::memcpy(&value, slice(request, at, sizeof value).data(), sizeof value);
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
    pulse(model_.clk_i);
    model_.rst_ni = 0;
    pulse(model_.clk_i);
  }

  // Writes bytes that must end by `end`. In ROM or flash, they must start a word, and zeros complete the last.
  void write(uint32_t address, uint32_t end, const Bytes &bytes) {
    if (address > end || bytes.size() > end - address) {
      fail("the program or the request does not fit in the SoC's memory");
    }
    for (size_t done = 0, count; done < bytes.size(); done += count) {
      const uint32_t place = address + done;
      uint32_t word = place >= SOC_RAM ? ram_word(place) : 0;
      count = std::min<size_t>(4 - place % 4, bytes.size() - done);
      std::memcpy(reinterpret_cast<uint8_t *>(&word) + place % 4, &bytes[done], count);
      model_.place_i = place;
      model_.poked_i = word;
      pulse(model_.poke_i);
    }
  }

  Bytes ram(uint32_t address, uint32_t count) {
    if (address < SOC_RAM || address > SOC_RAM_END || count > SOC_RAM_END - address) fail("the bytes are not in RAM");
    Bytes bytes;
    for (uint32_t place = address; place < address + count; place++) bytes.push_back(ram_word(place) >> place % 4 * 8);
    return bytes;
  }

  // Shows the present cycle to the constant-time test.
  void show(Leaks &leaks) {
    const Leaks::Cycle cycle{model_.fetch_address_o, model_.started_pc_o, model_.access_o};
    leaks.step(cycle);
    if (!leaks.declassifies(cycle)) return;
    const uint32_t address = model_.arguments_o[0], count = model_.arguments_o[1];
    write(address, SOC_RAM_END, leaks.declassify(ram(address, count)));
  }

  // Runs from reset until the program ends, or `goes_on` says no.
  template <typename Condition>
  Run run(Condition goes_on) {
    Run run;
    model_.rst_ni = 1;
    for (uint64_t cycle = 0; run.ending == kRunning && goes_on(run, cycle); cycle++) {
      pulse(model_.clk_i);
      run.cycles[run.phase]++;
      if (model_.store_o) run.store(model_.store_address_o, model_.store_data_o);
    }
    return run;
  }

 private:
  void pulse(CData &clock) {
    for (const int level : {0, 1}) {
      clock = level;
      model_.eval();
    }
  }

  uint32_t ram_word(uint32_t place) {
    model_.place_i = place;
    model_.eval();
    return model_.peeked_o;
  }

  Vmodel model_;
};

Bytes job(Soc &soc, const Bytes &request, std::optional<Leaks> &leaks) {
  soc.write(SOC_FLASH, SOC_FLASH_END, request);
  // The first run's secrets must not pass for what the second leaves.
  if (leaks) soc.write(SOC_RAM, SOC_STACK_TOP, Bytes(SOC_STACK_TOP - SOC_RAM));
  bool was_measuring = false;
  const Run run = soc.run([&](const Run &so_far, uint64_t cycle) {
    if (leaks && so_far.phase) {
      soc.show(*leaks);
    } else if (leaks && was_measuring) {
      leaks->finish(soc.ram(so_far.stack_lowest, so_far.stack_start - so_far.stack_lowest));
    }
    was_measuring = so_far.phase;
    return cycle < kMostJobCycles;
  });
  if (run.ending == kRunning) fail("the program did not end");
  if (run.ending == kTrapped) fail("Ibex took an exception at %#x", run.status);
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
  soc.write(SOC_ROM_DATA, SOC_ROM_END, slice(request, rom, rom_bytes));
  soc.write(SOC_FLASH, SOC_FLASH_END, slice(request, flash, request.size() - flash));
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
  const std::string option = count == 3 ? arguments[2] : "";
  const bool boots = option == "--boot", compares = option == "--leaks";
  if (count != 2 + (boots || compares)) fail("usage: runner PROGRAM.elf [--leaks | --boot]");
  program_load(arguments[1], EM_RISCV, "a RISC-V");
  std::optional<Leaks> leaks;
  if (compares) leaks.emplace();
  static Soc soc;
  for (const segment *s = program.segments; s < program.segments + program.segment_count; s++) {
    soc.write(s->address, SOC_ROM_DATA, {s->bytes, s->bytes + s->size});
  }

  // As runner::serve, but for requests that need not be whole words.
  for (uint32_t length; std::fread(&length, 4, 1, stdin) == 1;) {
    Bytes request(length);
    if (std::fread(request.data(), 1, length, stdin) != length) fail("the request is cut short");
    soc.reset();
    const Bytes answer = boots ? boot(soc, request) : job(soc, request, leaks);
    length = answer.size();
    std::fwrite(&length, 4, 1, stdout);
    std::fwrite(answer.data(), 1, length, stdout);
    std::fflush(stdout);
  }
}
