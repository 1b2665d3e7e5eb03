//! Text files, hex and base64, as people and their tools really write them.

use std::borrow::Cow;

use base64ct::{Base64, Base64Unpadded, Encoding};
use zeroize::Zeroizing;

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark. The mark is dropped, and bytes
/// of other encodings become U+FFFD.
pub fn decode(file: &[u8]) -> Cow<'_, str> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        Cow::Owned(String::from_utf16_lossy(&units))
    };
    match file {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest),
    }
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
