/* The portable NTT, to measure beside the assembly. */
#undef RUTILE_MLDSA_NATIVE
#define rutile_ntt c_ntt
#define rutile_intt c_intt

#include "portable_ntt.c"
