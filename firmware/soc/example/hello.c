/* The ROM calls an image's first byte, with a stack. What it returns ends the simulation. */
#include <stdint.h>

#include "../soc.h"

int start(void) {
  for (const char *next = "Hello from a signed image.\n"; *next; next++) SOC_REGISTER(SOC_OUTPUT) = *next;
  return 0;
}
