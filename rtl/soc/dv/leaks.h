// The constant-time test. Requests come in pairs that differ only in their secrets.
//
// The first run is recorded. The second is given the first one's bytes wherever the program calls
// rutile_declassify, so all that may be public is then the same. In every cycle it must start the same
// instruction and put the same addresses on both buses, and it must leave the same bytes on the stack.
#pragma once

#include <algorithm>
#include <deque>
#include <string>
#include <vector>

#include "program.h"

using Bytes = std::vector<uint8_t>;

class Leaks {
 public:
  struct Cycle {
    uint32_t fetch_address, started_pc;
    uint64_t access;
  };

  bool declassifies(const Cycle &cycle) const { return cycle.started_pc == declassify_; }

  void step(const Cycle &cycle) {
    const Cycle first = exchange(cycles_, cycle);
    if (first.started_pc != cycle.started_pc || first.fetch_address != cycle.fetch_address) {
      leak("decides the next instruction, or when it starts");
    }
    if (cycle.started_pc) pc_ = cycle.started_pc;
    if (first.access != cycle.access) leak("decides an address");
  }

  // What the run is to see in place of these bytes.
  Bytes declassify(const Bytes &bytes) {
    const Bytes first = exchange(blocks_, bytes);
    if (first.size() != bytes.size()) leak("decides how much is declassified");
    return first;
  }

  // Ends a run. `stack` is what it used below the stack pointer.
  void finish(const Bytes &stack) {
    if (is_second_ && !cycles_.empty()) leak("ends the second run early");
    const Bytes first = exchange(blocks_, stack);
    const auto left = std::mismatch(stack.begin(), stack.end(), first.begin(), first.end()).first;
    if (left != stack.end()) leak("is left on the stack, " + std::to_string(stack.end() - left) + " bytes down");
    is_second_ = !is_second_;
  }

 private:
  // Records a value in the first run of a pair. Returns the first run's.
  template <typename T>
  T exchange(std::deque<T> &record, const T &value) {
    if (!is_second_) return record.emplace_back(value);
    if (record.empty()) leak("makes the second run the longer one");
    const T first = record.front();
    record.pop_front();
    return first;
  }

  [[noreturn]] void leak(const std::string &what) const {
    fail("leak: a secret %s, at %s", what.c_str(), program_describe(pc_));
  }

  const uint32_t declassify_ = program_address("rutile_declassify", true);
  std::deque<Cycle> cycles_;
  std::deque<Bytes> blocks_;
  uint32_t pc_ = 0;
  bool is_second_ = false;
};
