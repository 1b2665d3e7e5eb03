// What every Verilated runner shares: requests on standard input and answers on standard output,
// each after its length in bytes. The other end is `Runner::call` in crates/targets/src/runner.rs.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace runner {

using Words = std::vector<uint32_t>;

[[noreturn]] inline void fail(const char *why) {
  std::fprintf(stderr, "%s\n", why);
  std::exit(2);
}

// The 32-bit words of a request, taken in order.
class Request {
 public:
  explicit Request(const Words &words) : words_(words) {}

  bool empty() const { return position_ == words_.size(); }
  uint32_t word() { return *take(1); }

  const uint32_t *take(size_t count) {
    if (count > words_.size() - position_) fail("the request is too short");
    position_ += count;
    return words_.data() + position_ - count;
  }

 private:
  const Words &words_;
  size_t position_ = 0;
};

// Calls `handle(request, answer)` for each request, until the input ends.
template <typename Handler>
void serve(Handler handle) {
  // Verilator reports failed assertions on standard output, which must not garble an answer.
  FILE *answers = fdopen(dup(STDOUT_FILENO), "wb");
  dup2(STDERR_FILENO, STDOUT_FILENO);

  Words words, answer;
  for (uint32_t bytes; std::fread(&bytes, 4, 1, stdin) == 1;) {
    words.resize(bytes / 4);
    if (bytes % 4 != 0 || std::fread(words.data(), 4, words.size(), stdin) != words.size()) {
      fail("the request is cut short");
    }
    Request request(words);
    answer.clear();
    handle(request, answer);
    bytes = 4 * answer.size();
    std::fwrite(&bytes, 4, 1, answers);
    std::fwrite(answer.data(), 4, answer.size(), answers);
    std::fflush(answers);
  }
}

}  // namespace runner
