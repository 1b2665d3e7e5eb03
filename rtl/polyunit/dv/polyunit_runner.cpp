// Drives the Verilated unit through its bus, as software would. The other end is
// crates/targets/src/polyunit/unit.rs. An answer ends with the request's refusals and cycles.

#include "../polyunit.h"
#include "bus.h"

enum Command : uint32_t { kLoad, kFetch, kRun, kRawWrite, kRawRead, kHesitate };

int main() {
  // Memories and flops without a reset start as junk, as they do in silicon.
  Verilated::randReset(2);
  Verilated::randSeed(1);
  Bus bus;
  runner::serve([&](runner::Request &request, runner::Words &answer) {
    bus.cycles = bus.refusals = 0;
    while (!request.empty()) {
      const uint32_t command = request.word(), argument = request.word();
      if (command == kLoad) {
        bus.write(POLYUNIT_COEFFICIENT(argument, 0), request.take(POLYUNIT_COEFFICIENTS),
                  POLYUNIT_COEFFICIENTS);
      } else if (command == kFetch) {
        bus.read(POLYUNIT_COEFFICIENT(argument, 0), POLYUNIT_COEFFICIENTS, answer);
      } else if (command == kRun) {
        const uint32_t length = request.word();
        bus.write(POLYUNIT_PROGRAM(0), request.take(length), length);
        bus.write(POLYUNIT_CONTROL, POLYUNIT_CONTROL_RUN | (argument ? POLYUNIT_CONTROL_SABER : 0));
        bus.wait_until_idle();
        answer.push_back(bus.read(POLYUNIT_STATUS));
        answer.push_back(bus.read(POLYUNIT_CYCLES));
      } else if (command == kRawWrite) {
        const uint8_t strobe = request.word();
        bus.write(argument, request.take(1), 1, strobe);
      } else if (command == kRawRead) {
        answer.push_back(bus.read(argument));
      } else if (command == kHesitate) {
        bus.hesitation = argument % 4;
      } else {
        runner::fail("unknown command");
      }
    }
    answer.push_back(bus.refusals);
    answer.push_back(static_cast<uint32_t>(bus.cycles));
  });
}
