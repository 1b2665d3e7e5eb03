//! Text files, hex and base64, as people and their tools really write them.

use std::borrow::Cow;

use base64ct::{Base64, Base64Unpadded, Encoding};
use encoding_rs::UTF_8;
use zeroize::Zeroizing;

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark. The mark is dropped, and bytes
/// of other encodings become U+FFFD.
pub fn decode(file: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(file).0
}

/// Whether [`decode`] loses nothing of a file.
pub fn is_text(file: &[u8]) -> bool {
    !UTF_8.decode(file).2
}

/// Like [`decode`], into a string that is wiped. It never grows, which would leave a copy behind.
pub fn decode_secret(file: &[u8]) -> Zeroizing<String> {
    let mut decoder = UTF_8.new_decoder();
    let room = decoder.max_utf8_buffer_length(file.len());
    let mut text = Zeroizing::new(String::with_capacity(room.expect("the file is in memory")));
    let _ = decoder.decode_to_string(file, &mut text, true);
    text
}

/// The bytes of a hex string in either case, which may have a `0x` prefix, colons and white space.
pub fn parse_hex(text: &str) -> Option<Vec<u8>> {
    hex::decode(hex_digits(text)?.as_bytes()).ok()
}

/// The digits of such a string, of which there may be an odd number.
pub fn hex_digits(text: &str) -> Option<Zeroizing<String>> {
    let text = text.trim_start();
    let digits = ["0x", "0X"]
        .iter()
        .find_map(|prefix| text.strip_prefix(prefix));
    let is_separator = |c: char| c.is_whitespace() || c == ':';
    let digits = Zeroizing::new(digits.unwrap_or(text).replace(is_separator, ""));
    (digits.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(digits)
}

/// The bytes of base64 in either alphabet of RFC 4648, on any number of lines, padded or not.
pub fn parse_base64(text: &str) -> Option<Vec<u8>> {
    let standard = |c| match c {
        '-' => '+',
        '_' => '/',
        _ => c,
    };
    let mut digits = Zeroizing::new(String::with_capacity(text.len()));
    let lines = text.split(['\r', '\n']).map(str::trim);
    digits.extend(lines.flat_map(str::chars).map(standard));
    Base64Unpadded::decode_vec(digits.trim_end_matches('=')).ok()
}

/// Standard base64, on one line.
pub fn base64(bytes: &[u8]) -> String {
    Base64::encode_string(bytes)
}
