# A bare-metal program for the NUCLEO-F207ZG:  cmake -B build && cmake --build build
cmake_minimum_required(VERSION 3.13)
set(CMAKE_TOOLCHAIN_FILE ${CMAKE_CURRENT_SOURCE_DIR}/toolchain.cmake CACHE FILEPATH "")
project(rutile_example C)

set(RUTILE_MLDSA_BACKEND cortex-m3 CACHE STRING "")
add_subdirectory(../.. rutile)

add_executable(example.elf main.c ../board/board.c)
target_include_directories(example.elf PRIVATE ../../harness)
target_compile_options(example.elf PRIVATE -Wall -Wextra -Werror)
target_link_libraries(example.elf rutile::mldsa)
target_link_options(example.elf PRIVATE -nostdlib -Wl,--gc-sections
                    -T ${CMAKE_CURRENT_SOURCE_DIR}/../board/stm32f207.ld)
