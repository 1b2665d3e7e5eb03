// An AXI4-Lite manager for the Verilated unit, which keeps as many transfers in flight as it may.
#pragma once

#include <random>

#include "Vmodel.h"
#include "runner.h"

class Bus {
 public:
  uint64_t cycles = 0;
  uint32_t refusals = 0;
  // How many times in four each channel hesitates. Tests use this to explore the handshakes.
  unsigned hesitation = 0;

  Bus() {
    model_.rst_ni = 0;
    tick();
    model_.rst_ni = 1;
  }

  void write(uint32_t address, const uint32_t *words, uint32_t count, uint8_t strobe = 0xf) {
    uint32_t addressed = 0, sent = 0, answered = 0;
    for (Watchdog watchdog; answered < count; watchdog.tick()) {
      model_.s_axi_awvalid |= addressed < count && willing();
      model_.s_axi_awaddr = address + 4 * addressed;
      model_.s_axi_wvalid |= sent < count && willing();
      model_.s_axi_wdata = sent < count ? words[sent] : 0;
      model_.s_axi_wstrb = strobe;
      model_.s_axi_bready = willing();
      const bool address_taken = model_.s_axi_awvalid && model_.s_axi_awready;
      const bool data_taken = model_.s_axi_wvalid && model_.s_axi_wready;
      if (model_.s_axi_bvalid && model_.s_axi_bready) {
        answered++;
        refusals += model_.s_axi_bresp != 0;
      }
      tick();
      if (address_taken) model_.s_axi_awvalid = 0, addressed++;
      if (data_taken) model_.s_axi_wvalid = 0, sent++;
    }
  }

  void read(uint32_t address, uint32_t count, runner::Words &into) {
    uint32_t addressed = 0, answered = 0;
    for (Watchdog watchdog; answered < count; watchdog.tick()) {
      model_.s_axi_arvalid |= addressed < count && willing();
      model_.s_axi_araddr = address + 4 * addressed;
      model_.s_axi_rready = willing();
      const bool address_taken = model_.s_axi_arvalid && model_.s_axi_arready;
      if (model_.s_axi_rvalid && model_.s_axi_rready) {
        answered++;
        refusals += model_.s_axi_rresp != 0;
        into.push_back(model_.s_axi_rdata);
      }
      tick();
      if (address_taken) model_.s_axi_arvalid = 0, addressed++;
    }
  }

  void write(uint32_t address, uint32_t word) { write(address, &word, 1); }

  uint32_t read(uint32_t address) {
    runner::Words words;
    read(address, 1, words);
    return words[0];
  }

  void wait_until_idle() {
    for (Watchdog watchdog; model_.busy_o; watchdog.tick()) tick();
  }

 private:
  struct Watchdog {
    unsigned left = 1000000;  // four times the longest program
    void tick() {
      if (--left == 0) runner::fail("the unit does not answer");
    }
  };

  bool willing() { return hesitation == 0 || random_() % 4 >= hesitation; }

  void tick() {
    model_.clk_i = 0;
    model_.eval();
    model_.clk_i = 1;
    model_.eval();
    cycles++;
  }

  Vmodel model_;
  std::minstd_rand random_;
};
