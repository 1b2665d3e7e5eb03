/* How a simulated chip talks to its runner: through two general-purpose I/O registers, and its flash. */
#ifndef RUTILE_WIRING_H
#define RUTILE_WIRING_H

#define WIRING_COMMAND 0x3E /* GPIOR0 */
#define WIRING_REPLY 0x4A   /* GPIOR1 */

enum { WIRING_START = 1, WIRING_STOP, WIRING_EXIT };

/* Beyond the reach of a 16-bit pointer, so that every job reads far flash. */
#define WIRING_REQUEST 0x10000UL

#endif
