/* From a message to mu (algorithms 2 to 5). The streaming functions are public. */
#ifndef RUTILE_MESSAGE_H
#define RUTILE_MESSAGE_H

#include "params.h"

/* One of the two rutile_mldsa_begin functions. */
typedef rutile_mldsa_status rutile_begin(rutile_mldsa_stream *stream, const rutile_mldsa_params *params,
                                         rutile_mldsa_input key, size_t key_bytes,
                                         const rutile_mldsa_framing *framing);

/* Streams a whole message. Its stream is off the stack again before the operation starts. */
rutile_mldsa_status rutile_message_mu(uint8_t mu[RUTILE_MLDSA_MU_BYTES], rutile_begin *begin,
                                      const rutile_mldsa_params *params, rutile_mldsa_input key, size_t key_bytes,
                                      rutile_mldsa_input message, size_t message_bytes,
                                      const rutile_mldsa_framing *framing);

#endif
