soc_pkg.sv
prim/prim_buf.sv
prim/prim_clock_gating.sv
soc.sv
soc_coprocessor.sv
soc_cpu.sv
soc_keccak.sv
soc_memory.sv
