//! The C header of an image.

use rutile_targets::otbn::host::{HostImage, SLOWEST_ROUND};

use super::{App, meaning};

const WORDS_PER_LINE: usize = 8;

pub fn header(app: &App) -> String {
    let (name, upper) = (&app.name, app.name.to_uppercase());
    let HostImage {
        imem,
        dmem,
        instructions,
        buffers,
    } = &app.image;

    let (mut macros, mut fields) = (String::new(), String::new());
    for buffer in buffers {
        let (name, bytes) = (buffer.field.name, buffer.field.bytes);
        let (address, meaning) = (buffer.address, meaning(buffer));
        let prefix = format!("{upper}_{}", name.to_uppercase());
        macros += &format!(
            "\n/* {name}, {meaning} */\n#define {prefix}_ADDRESS {address:#06x}\n#define {prefix}_SIZE {bytes}\n"
        );
        fields += &format!("    .{name} = {{{prefix}_ADDRESS, {prefix}_SIZE}},\n");
    }
    format!(
        r#"/* {title}
 */
#ifndef {upper}_H
#define {upper}_H

#include "rutile_otbn.h"

/* The interface, as addresses in DMEM and sizes in bytes. The host pads byte strings with zeros to
 * 32-byte boundaries at both ends. */
{macros}
/* INSN_CNT after a success; when signing, the most is per attempt. Polling counts, so the range
 * allows for a KMAC block that takes from 1 to {SLOWEST_ROUND} cycles a round and sometimes pauses. Raise
 * the most if a reseed or another user of KMAC can keep OTBN waiting: 5 for every 7 cycles. */
#define {upper}_MIN_INSTRUCTIONS {min}u
#ifndef {upper}_MAX_INSTRUCTIONS
#define {upper}_MAX_INSTRUCTIONS {max}u
#endif

/* LOAD_CHECKSUM after clearing it and writing IMEM and then DMEM, each in order. */
#define {upper}_LOAD_CHECKSUM {checksum:#010x}u

static const uint32_t {name}_imem[{imem_words}] = {{
{imem}}};

static const uint32_t {name}_dmem[{dmem_words}] = {{
{dmem}}};

static const rutile_otbn_image_t {name} = {{
    .operation = RUTILE_OTBN_{op},
    .imem = {name}_imem,
    .imem_words = {imem_words},
    .dmem = {name}_dmem,
    .dmem_words = {dmem_words},
    .load_checksum = {upper}_LOAD_CHECKSUM,
    .min_instructions = {upper}_MIN_INSTRUCTIONS,
    .max_instructions = {upper}_MAX_INSTRUCTIONS,
{fields}}};

#endif
"#,
        title = app.title().join("\n * "),
        min = instructions.start(),
        max = instructions.end(),
        checksum = app.image.load_checksum(),
        op = app.op.name().to_uppercase(),
        imem_words = imem.len(),
        dmem_words = dmem.len(),
        imem = initializer(imem),
        dmem = initializer(dmem),
    )
}

fn initializer(words: &[u32]) -> String {
    let line = |words: &[u32]| {
        let words: String = words.iter().map(|word| format!(" {word:#010x},")).collect();
        format!("   {words}\n")
    };
    words.chunks(WORDS_PER_LINE).map(line).collect()
}
