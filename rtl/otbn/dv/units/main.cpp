// Clocks the unit test benches, which end the program if a check fails.
#include <cstdio>

#include "Vmodel.h"

int main() {
  constexpr int kCycles = 20000;
  VerilatedContext context;
  context.randSeed(1);
  Vmodel top(&context);
  for (int edge = 0; edge < 2 * kCycles; edge++) {
    top.clk_i = edge % 2;
    top.eval();
  }
  std::printf("The unit test benches passed %d cycles.\n", kCycles);
}
