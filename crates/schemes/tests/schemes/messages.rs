//! Contexts, pre-hashing and streaming.

use rutile_schemes::hash::h;
use rutile_schemes::message::{Framing, MessageStream};
use rutile_schemes::{DILITHIUM2, Error, ML_DSA_44, Message, PreHash};

#[test]
fn any_chunking_gives_the_same_mu() {
    let tr = [7; 64];
    let limit = MessageStream::KEPT_BYTES - 5;
    for prehash in [None, "sha512".parse().ok(), "shake128".parse().ok()] {
        let framing = Framing {
            context: b"abc",
            prehash,
        };
        for (length, chunk) in [
            (0, 1),
            (300, 1),
            (limit, 137),
            (limit + 1, 4096),
            (200_000, 70_000),
        ] {
            let text = h(&[b"text"], length);
            let mut stream = MessageStream::new(ML_DSA_44, &tr, framing).unwrap();
            text.chunks(chunk).for_each(|piece| stream.update(piece));
            let streamed = stream.finish();
            let whole = Message::new(ML_DSA_44, framing, &text).unwrap();
            assert_eq!(streamed.mu(&tr), whole.mu(&tr));
            assert_eq!(streamed == whole, prehash.is_some() || length <= limit);
        }
    }
}

#[test]
fn contexts_are_limited() {
    let prefix = |params, context| {
        Framing {
            context,
            prehash: None,
        }
        .prefix(params)
    };
    assert_eq!(prefix(ML_DSA_44, &[]), Ok(vec![0, 0]));
    assert_eq!(prefix(ML_DSA_44, &[1; 255]).unwrap()[..3], [0, 255, 1]);
    assert_eq!(
        prefix(ML_DSA_44, &[1; 256]),
        Err(Error::ContextTooLong(256))
    );
    assert_eq!(prefix(DILITHIUM2, &[]), Ok(vec![]));
    assert_eq!(prefix(DILITHIUM2, &[1]), Err(Error::NoFraming(DILITHIUM2)));
}

#[test]
fn each_prehash_is_the_function_it_names() {
    // The last arc of the OID, and the length and start of the digest of "abc" (FIPS 180-4, FIPS 202).
    for (name, arc, length, start) in [
        ("sha256", 1, 32, "ba7816bf"),
        ("SHA-384", 2, 48, "cb00753f"),
        ("sha2-512", 3, 64, "ddaf35a1"),
        ("sha224", 4, 28, "23097d22"),
        ("sha512-224", 5, 28, "4634270f"),
        ("SHA2-512/256", 6, 32, "53048e26"),
        ("sha3-224", 7, 28, "e642824c"),
        ("sha3_256", 8, 32, "3a985da7"),
        ("SHA3-384", 9, 48, "ec014982"),
        ("sha3-512", 10, 64, "b751850b"),
        ("shake128", 11, 32, "5881092d"),
        ("SHAKE-256", 12, 64, "48336660"),
    ] {
        let framing = Framing {
            context: &[],
            prehash: Some(name.parse().unwrap()),
        };
        let Ok(Message::Formatted(formatted)) = Message::new(ML_DSA_44, framing, b"abc") else {
            panic!("{name} gives no M'");
        };
        assert_eq!(formatted.len(), 13 + length);
        let expected = format!("010006096086480165030402{arc:02x}{start}");
        assert_eq!(hex::encode(&formatted[..17]), expected);
    }
    assert!("md5".parse::<PreHash>().is_err());
}
