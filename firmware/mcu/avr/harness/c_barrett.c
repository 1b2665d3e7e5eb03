/* The portable NTT, to measure beside the assembly. */
#undef RUTILE_MLDSA_NATIVE
#define RUTILE_MLDSA_ALLOW_LEAKS 1
#define rutile_ntt c_ntt
#define rutile_intt c_intt

#include "portable_ntt.c"
