//! Keys and signatures as other tools write them. The files are put together here, byte by byte.

use base64ct::{Base64, Base64UrlUnpadded, Encoding};
use rutile_schemes::keys::{Format, PrivateKey, PublicKey, holds_private_key};
use rutile_schemes::spelling::{FILE_MEBIBYTES, Spelled};
use rutile_schemes::{DILITHIUM3, ML_DSA_44, ML_DSA_87, Params, PreHash};

const INTEGER: u8 = 2;
const BITS: u8 = 3;
const OCTETS: u8 = 4;
const OID: u8 = 6;
const SEQUENCE: u8 = 0x30;

fn tlv(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let value = parts.concat();
    let header = match u16::try_from(value.len()).unwrap().to_be_bytes() {
        [0, short @ ..0x80] => vec![tag, short],
        [0, low] => vec![tag, 0x81, low],
        [high, low] => vec![tag, 0x82, high, low],
    };
    [header, value].concat()
}

fn algorithm(arc: u8) -> Vec<u8> {
    tlv(
        SEQUENCE,
        &[&tlv(OID, &[b"\x60\x86\x48\x01\x65\x03\x04\x03", &[arc]])],
    )
}

fn pkcs8(arc: u8, version: u8, private: &[u8], rest: &[u8]) -> Vec<u8> {
    let (version, private) = (tlv(INTEGER, &[&[version]]), tlv(OCTETS, &[private]));
    tlv(SEQUENCE, &[&version, &algorithm(arc), &private, rest])
}

fn spki(arc: u8, public: &[u8]) -> Vec<u8> {
    tlv(SEQUENCE, &[&algorithm(arc), &tlv(BITS, &[&[0], public])])
}

fn pem(label: &str, der: &[u8]) -> Vec<u8> {
    let body = Base64::encode_string(der);
    format!("-----BEGIN {label}-----\n{body}\n-----END {label}-----\n").into()
}

/// The bytes as they are, and as every kind of text.
fn spellings(bytes: &[u8]) -> Vec<Vec<u8>> {
    let base64 = Base64::encode_string(bytes);
    let lines = |width, spell: fn(&[u8]) -> String| Vec::from_iter(bytes.chunks(width).map(spell));
    let utf16 = Vec::from_iter(format!("\u{feff}{base64}\r\n").encode_utf16());
    vec![
        bytes.to_vec(),
        hex::encode(bytes).into(),
        lines(16, |line| hex::encode_upper(line))
            .join("\r\n")
            .into(),
        lines(57, Base64::encode_string).join("\r\n").into(),
        format!("\"{base64}\"\n").into(),
        Base64UrlUnpadded::encode_string(bytes).into(),
        utf16.into_iter().flat_map(u16::to_le_bytes).collect(),
        base64.into(),
    ]
}

/// Each form that stores a public key beside the private one.
fn pairs(arc: u8, private: &[u8], public: &[u8]) -> Vec<Vec<u8>> {
    let (tagged, both) = (tlv(OCTETS, &[private]), [private, public].concat());
    let attributes = tlv(0xa0, &[&algorithm(1)]);
    vec![
        pkcs8(arc, 0, &tagged, &tlv(0x81, &[public])),
        pkcs8(arc, 1, &tagged, &tlv(0x81, &[public])),
        pkcs8(
            arc,
            1,
            &tagged,
            &[attributes, tlv(0x81, &[&[0], public])].concat(),
        ),
        pkcs8(arc, 1, &tagged, &tlv(0xa1, &[&tlv(BITS, &[&[0], public])])),
        pkcs8(arc, 0, &tlv(OCTETS, &[&both]), &[]),
        pkcs8(arc, 0, &both, &[]),
        both,
    ]
}

/// A seed that starts as a tagged one of 30 bytes would.
fn seed() -> Vec<u8> {
    [0x80, 30].into_iter().chain(100..130).collect()
}

#[track_caller]
fn assert_refused(file: &[u8], cause: &str) {
    let private = PrivateKey::parse(file, &[ML_DSA_44.into()]).err();
    let either = PublicKey::of_either(file, &[ML_DSA_44.into()]).err();
    assert!(private.is_some() && PublicKey::parse(file, &[ML_DSA_44.into()]).is_err());
    let message = either.expect("the key was accepted").to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn every_form_of_a_private_key_is_read_and_is_known_as_one() {
    for (params, arc) in Params::ML_DSA.into_iter().zip(17..) {
        let key = PrivateKey::from_seed(params, &seed()).unwrap();
        let (private, public) = (key.expanded(), key.public_key());
        let mut forms = pairs(arc, private, public.bytes());
        forms.extend([&seed(), private].map(|bare| pkcs8(arc, 0, bare, &[])));
        let label = "ML_DSA_LEVEL2 PRIVATE KEY";
        let mut files = vec![pem(label, &forms[0]), pem("PRIVATE KEY", &forms[4])];
        files.extend([&seed(), private, &forms[0]].map(spellings).concat());
        for (index, file) in forms.iter().chain(&files).enumerate() {
            let read = PrivateKey::parse(file, &[params.into()]).unwrap();
            assert_eq!(read.expanded(), private, "{params} {index}");
            assert!(holds_private_key(file), "{params} {index}");
            let refusal = PublicKey::parse(file, &[params.into()])
                .unwrap_err()
                .to_string();
            assert!(refusal.contains("this is a private key"), "{refusal}");
        }
    }
    let key = PrivateKey::from_seed(DILITHIUM3, &seed()).unwrap();
    let pair = [key.expanded(), key.public_key().bytes()].concat();
    assert_eq!(PublicKey::of_either(&pair, &[]).unwrap(), key.public_key());
}

#[test]
fn a_stored_pair_gets_the_checks_of_a_clean_key() {
    let key = PrivateKey::from_seed(ML_DSA_44, &seed()).unwrap();
    let (mut private, mut public) = (key.expanded().to_vec(), key.public_key().bytes().to_vec());
    public[1311] ^= 1;
    for file in pairs(17, &private, &public) {
        assert_refused(&file, "is not its own");
    }
    private[64] ^= 1;
    for file in pairs(17, &private, key.public_key().bytes()) {
        assert_refused(&file, "tr is not");
    }
    assert_refused(&pkcs8(17, 0, &private, &[]), "tr is not");
}

#[test]
fn public_keys_and_signatures_are_read_in_every_spelling() {
    let key = PrivateKey::from_seed(ML_DSA_87, &seed())
        .unwrap()
        .public_key();
    let mut files = [key.bytes(), &spki(19, key.bytes())]
        .map(spellings)
        .concat();
    files.push([pem("CERTIFICATE", b"0"), key.encode(Format::Pem).unwrap()].concat());
    for file in files {
        assert_eq!(
            PublicKey::of_either(&file, &Params::ML_DSA.map(Into::into)).unwrap(),
            key
        );
        assert!(!holds_private_key(&file));
    }
    for params in Params::ALL {
        let length = params.signature_bytes();
        let signature = Vec::from_iter((0..=255).cycle().take(length));
        for file in spellings(&signature) {
            assert_eq!(*Spelled::signature(params, &file).bytes, signature);
            assert!(!holds_private_key(&file));
        }
        let mut padded = hex::encode(&signature).into_bytes();
        padded.resize(FILE_MEBIBYTES << 20, b'\n');
        assert_eq!(Spelled::signature(params, &padded).bytes.len(), length);
        padded.push(b'\n');
        assert_ne!(Spelled::signature(params, &padded).bytes.len(), length);
    }
}

#[test]
fn text_of_a_keys_length_is_not_that_key() {
    let digits = "0123456789abcdef".repeat(160);
    for (file, cause) in [
        (
            digits[..32].to_owned(),
            "the hex has 16 bytes, and a seed needs 32",
        ),
        (format!("0x{}", &digits[..30]), "the hex has 15 bytes"),
        (format!("{}\r\n", &digits[..30]), "the hex has 15 bytes"),
        (format!("{}\n", &digits[..31]), "odd number of digits, 31"),
        (
            Base64::encode_string(&seed()[..24]),
            "the base64 has 24 bytes",
        ),
        (digits[..1312].to_owned(), "the hex has 656 bytes"),
        (digits.clone(), "the hex has 1280 bytes"),
    ] {
        assert_refused(file.as_bytes(), cause);
    }
}

#[test]
fn der_of_any_wrong_length_is_called_damaged() {
    let key = PrivateKey::from_seed(ML_DSA_44, &seed()).unwrap();
    let private = pkcs8(17, 0, &tlv(OCTETS, &[key.expanded()]), &[]);
    for (der, is_secret) in [(private, true), (spki(17, key.public_key().bytes()), false)] {
        // Among them are the lengths of a raw seed and of both raw keys.
        for length in 8..der.len() {
            assert_refused(&der[..length], "it is DER, and is cut short");
            assert_eq!(holds_private_key(&der[..length]), is_secret);
        }
        assert_refused(&[&der[..], b"\n"].concat(), "it is DER, and is damaged");
        for index in 0..7 {
            let mut damaged = der.clone();
            damaged[index] ^= 0x40;
            assert_refused(&damaged, "it is DER");
        }
    }
}

#[test]
fn raw_keys_may_start_as_der_does() {
    for start in [
        &[SEQUENCE, 0x82][..],
        &[SEQUENCE, 30, INTEGER, 1, 0, SEQUENCE],
    ] {
        let padded =
            |length| Vec::from_iter(start.iter().copied().chain([0xee; 1312]).take(length));
        assert!(PrivateKey::parse(&padded(32), &[ML_DSA_44.into()]).is_ok());
        assert!(PublicKey::parse(&padded(1312), &[ML_DSA_44.into()]).is_ok());
    }
}

#[test]
fn what_is_not_read_is_named() {
    let (public, one) = ([0xa5; 1312], tlv(INTEGER, &[&[1]]));
    let (name, info) = (tlv(SEQUENCE, &[]), spki(17, &public));
    let signed = |fields: &[&[u8]]| {
        tlv(
            SEQUENCE,
            &[
                &tlv(SEQUENCE, fields),
                &algorithm(17),
                &tlv(BITS, &[&[0; 99]]),
            ],
        )
    };
    let certificate = signed(&[&one, &algorithm(17), &name, &name, &name, &info]);
    let request = signed(&[&one, &name, &info, &tlv(0xa0, &[])]);
    let data = tlv(OID, &[b"\x2a\x86\x48\x86\xf7\x0d\x01\x07\x01"]);
    let pkcs12 = tlv(
        SEQUENCE,
        &[&tlv(INTEGER, &[&[3]]), &tlv(SEQUENCE, &[&data, &info])],
    );
    let indefinite = [b"\x30\x80\x02\x01\x03\x30\x80", &data[..], &[0; 4]].concat();
    let encrypted = tlv(
        SEQUENCE,
        &[&tlv(SEQUENCE, &[&data]), &tlv(OCTETS, &[&public])],
    );
    assert_refused(
        &pem("CERTIFICATE", &certificate),
        "\"PUBLIC KEY\" is needed",
    );
    for (file, cause, is_secret) in [
        (
            pem("CERTIFICATE", &certificate),
            "openssl x509 -pubkey",
            false,
        ),
        (
            certificate,
            "it is a certificate; `openssl x509 -pubkey`",
            false,
        ),
        (request, "openssl req -pubkey", false),
        (pkcs12, "it is PKCS#12; `openssl pkcs12 -nodes`", true),
        (indefinite, "PKCS#12", true),
        (encrypted, "is encrypted", true),
        (tlv(SEQUENCE, &[&one[..]; 9]), "RSA", true),
        (
            pkcs8(17, 0, &tlv(OCTETS, &[&seed()]), &[]),
            "a seed in a form older than RFC 9881",
            true,
        ),
        (pkcs8(34, 0, &seed(), &[]), "labelled HashML-DSA-87", true),
        (spki(32, &public), "labelled HashML-DSA-44", false),
    ] {
        assert_refused(&file, cause);
        assert_eq!(holds_private_key(&file), is_secret, "{cause}");
    }
}

#[test]
fn a_prehash_weakens_a_set_if_its_digest_is_short() {
    let keeps = |params: &Params| {
        let strong = PreHash::ALL
            .into_iter()
            .filter(|hash| hash.weakens(params).is_none());
        Vec::from_iter(strong.map(|hash| hash.name)).join(" ")
    };
    assert_eq!(
        Params::ML_DSA.map(keeps),
        [
            "SHA2-256 SHA2-384 SHA2-512 SHA2-512/256 SHA3-256 SHA3-384 SHA3-512 SHAKE-128 SHAKE-256",
            "SHA2-384 SHA2-512 SHA3-384 SHA3-512 SHAKE-256",
            "SHA2-512 SHA3-512 SHAKE-256",
        ]
    );
}
