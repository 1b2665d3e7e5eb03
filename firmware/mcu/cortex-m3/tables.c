/* The constants of ntt.S and ntt_vartime.S. */
#include "zetas.h"

#ifdef __cplusplus
extern "C" const rutile_barrett_constant rutile_zetas[], rutile_inverse_roots[], rutile_twists[];
#endif

const rutile_barrett_constant rutile_zetas[RUTILE_N] = {RUTILE_EACH_ZETA(RUTILE_BARRETT)};
const rutile_barrett_constant rutile_inverse_roots[RUTILE_N / 2] = {RUTILE_EACH_INVERSE_ROOT(RUTILE_BARRETT)};
const rutile_barrett_constant rutile_twists[RUTILE_N] = {RUTILE_EACH_TWIST(RUTILE_BARRETT)};
