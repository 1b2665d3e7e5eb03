//! The `rutile` executable, as its users meet it.

mod acvp;
mod bench;
mod boot;
mod campaigns;
mod kernel_check;
mod keys;
mod opentitan;
mod polyunit;
mod rtl;
mod run;
mod signing;
mod support;
mod tools;
mod tutorial;
mod usage;
mod what_if;
