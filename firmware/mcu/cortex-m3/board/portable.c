/* The portable transforms under other names, so that one benchmark holds them and the assembly. */
#undef RUTILE_MLDSA_NATIVE
#define rutile_ntt ntt_portable
#define rutile_intt intt_portable
#include "portable_ntt.c"
