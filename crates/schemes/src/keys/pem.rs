//! PEM armour (RFC 7468), read as leniently as that RFC allows: any line length and line ending,
//! and any text around the blocks.

use base64ct::{Base64, Encoding};
use pkcs8::LineEnding;
use zeroize::Zeroizing;

use super::{KeyError, PRIVATE_LABEL, PUBLIC_LABEL};

const BEGIN: &str = "-----BEGIN ";

/// Whether a text opens with a PEM block.
pub fn starts_as_pem(text: &str) -> bool {
    text.starts_with(BEGIN)
}

/// Whether a text has the first or the last line of any private key's block.
pub(super) fn mentions_private_key(text: &str) -> bool {
    text.contains(&format!("{PRIVATE_LABEL}-----"))
}

/// A label without the name of the set that wolfSSL puts first, as in `ML_DSA_LEVEL2 PRIVATE KEY`.
fn plain(label: &str) -> &str {
    let named = label.strip_prefix("ML_DSA_");
    named
        .and_then(|rest| rest.split_once(' '))
        .map_or(label, |(_, plain)| plain)
}

/// The contents of the one block called `label`, or `None` if the text is not PEM at all.
pub(super) fn decode(
    text: &str,
    label: &'static str,
) -> Result<Option<Zeroizing<Vec<u8>>>, KeyError> {
    let blocks = text.split(BEGIN).skip(1);
    let (wanted, others): (Vec<_>, Vec<_>) = blocks
        .filter_map(|block| block.split_once("-----"))
        .partition(|&(found, _)| plain(found) == label);
    // Of the blocks that will not do, a key says most about the mistake.
    let nearest = others
        .iter()
        .min_by_key(|(found, _)| !found.ends_with(" KEY"));
    let (label, body) = match (&wanted[..], nearest) {
        ([block], _) => block,
        ([], None) => return Ok(None),
        ([], Some((found, _))) => return Err(wrong_label(plain(found), label)),
        (several, _) => return Err(KeyError::SeveralKeys(several.len())),
    };
    let (base64, _) = body
        .split_once(&format!("-----END {label}-----"))
        .ok_or(KeyError::Pem("it has no matching END line"))?;
    let base64 = Zeroizing::new(base64.replace(char::is_whitespace, ""));
    let der = Base64::decode_vec(&base64).map_err(|_| KeyError::Pem("its base64 is invalid"))?;
    Ok(Some(der.into()))
}

fn wrong_label(found: &str, wanted: &'static str) -> KeyError {
    match found {
        "ENCRYPTED PRIVATE KEY" => KeyError::Encrypted,
        PUBLIC_LABEL => KeyError::NotPrivate,
        PRIVATE_LABEL => KeyError::NotPublic,
        _ => KeyError::WrongLabel {
            found: found.chars().take(40).collect(),
            wanted,
        },
    }
}

pub(super) fn encode(label: &str, der: &[u8]) -> Result<Vec<u8>, KeyError> {
    let text = pkcs8::der::pem::encode_string(label, LineEnding::LF, der);
    Ok(text.map_err(pkcs8::der::Error::from)?.into_bytes())
}
