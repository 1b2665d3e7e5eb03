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

/// The contents of the one block called `label`, or `None` if the text is not PEM at all.
pub(super) fn decode(
    text: &str,
    label: &'static str,
) -> Result<Option<Zeroizing<Vec<u8>>>, KeyError> {
    let blocks = text.split(BEGIN).skip(1);
    let (wanted, others): (Vec<_>, Vec<_>) = blocks
        .filter_map(|block| block.split_once("-----"))
        .partition(|&(found, _)| found == label);
    let body = match (&wanted[..], &others[..]) {
        ([(_, body)], _) => body,
        ([], []) => return Ok(None),
        ([], [("ENCRYPTED PRIVATE KEY", _), ..]) => return Err(KeyError::Encrypted),
        ([], [(PUBLIC_LABEL, _), ..]) => return Err(KeyError::NotPrivate),
        ([], [(PRIVATE_LABEL, _), ..]) => return Err(KeyError::NotPublic),
        ([], [(found, _), ..]) => {
            return Err(KeyError::WrongLabel {
                found: found.chars().take(40).collect(),
                wanted: label,
            });
        }
        (several, _) => return Err(KeyError::SeveralKeys(several.len())),
    };
    let (base64, _) = body
        .split_once(&format!("-----END {label}-----"))
        .ok_or(KeyError::Pem("it has no matching END line"))?;
    let base64 = Zeroizing::new(base64.replace(char::is_whitespace, ""));
    let der = Base64::decode_vec(&base64).map_err(|_| KeyError::Pem("its base64 is invalid"))?;
    Ok(Some(der.into()))
}

pub(super) fn encode(label: &str, der: &[u8]) -> Result<Vec<u8>, KeyError> {
    let text = pkcs8::der::pem::encode_string(label, LineEnding::LF, der);
    Ok(text.map_err(pkcs8::der::Error::from)?.into_bytes())
}
