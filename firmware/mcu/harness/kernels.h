/* The library's own arithmetic in the shape of board_kernel, for any back end. */
#ifndef RUTILE_KERNELS_H
#define RUTILE_KERNELS_H

#include "board.h"

board_kernel kernel_ntt, kernel_intt, kernel_pointwise;

#endif
