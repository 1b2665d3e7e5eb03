//! From a user's message to what is signed: M′ (FIPS 204, algorithms 2 to 5) and its hash mu.

use std::io;

use shake::{ExtendableOutput, Shake256, Update};

use crate::hash::{h, shake256, squeeze};
use crate::prehash::Hasher;
use crate::{Error, Params, PreHash, Revision};

/// The message representative: the hash of `tr` and M′.
pub type Mu = [u8; 64];

/// The input of the internal signing and verification algorithms.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Message {
    /// M′, with its prefix and context.
    Formatted(Vec<u8>),
    /// mu, computed beforehand.
    Mu(Mu),
}

impl Message {
    /// Formats a message that is already in memory.
    pub fn new(params: &'static Params, framing: Framing, message: &[u8]) -> Result<Self, Error> {
        let mut formatted = framing.prefix(params)?;
        match framing.prehash {
            Some(prehash) => {
                let mut hasher = prehash.start();
                hasher.update(message);
                formatted.extend(hasher.finish());
            }
            None => formatted.extend(message),
        }
        Ok(Message::Formatted(formatted))
    }

    /// The message representative under the key whose hash is `tr`.
    pub fn mu(&self, tr: &[u8]) -> Mu {
        match self {
            Message::Formatted(formatted) => squeeze(&mut shake256(&[tr, formatted])),
            Message::Mu(mu) => *mu,
        }
    }
}

/// The hash `tr` of a public key.
pub fn tr_of_public_key(params: &Params, public_key: &[u8]) -> Vec<u8> {
    h(&[public_key], params.tr_bytes)
}

/// The copy of `tr` inside an encoded private key, whose length must be right.
pub fn tr_of_private_key<'a>(params: &Params, private_key: &'a [u8]) -> &'a [u8] {
    &private_key[64..][..params.tr_bytes]
}

/// How a message is wrapped into M′. The default is pure signing with an empty context.
#[derive(Debug, Clone, Copy, Default)]
pub struct Framing<'a> {
    /// Up to 255 bytes that name the signature's purpose.
    pub context: &'a [u8],
    /// The function whose digest stands in for the message.
    pub prehash: Option<PreHash>,
}

impl Framing<'_> {
    /// The part of M′ that precedes the message or its digest.
    pub fn prefix(&self, params: &'static Params) -> Result<Vec<u8>, Error> {
        if params.revision == Revision::Round3 {
            let is_bare = self.context.is_empty() && self.prehash.is_none();
            return is_bare.then(Vec::new).ok_or(Error::NoFraming(params));
        }
        let length = self.context.len();
        let length = u8::try_from(length).map_err(|_| Error::ContextTooLong(length))?;
        let mut prefix = vec![u8::from(self.prehash.is_some()), length];
        prefix.extend(self.context);
        prefix.extend(self.prehash.iter().flat_map(|prehash| prehash.oid()));
        Ok(prefix)
    }
}

/// Takes a message of any length in pieces, in constant memory.
pub struct MessageStream {
    prehash: Option<Box<dyn Hasher>>,
    /// M′ so far, until it outgrows [`MessageStream::KEPT_BYTES`].
    formatted: Option<Vec<u8>>,
    mu: Shake256,
}

impl MessageStream {
    /// An M′ up to this long is kept, so that a target can hash it. No target's buffer is larger.
    pub const KEPT_BYTES: usize = 1 << 16;

    /// Starts a message for the key whose hash is `tr`.
    pub fn new(params: &'static Params, tr: &[u8], framing: Framing) -> Result<Self, Error> {
        let mut stream = MessageStream {
            prehash: framing.prehash.map(PreHash::start),
            formatted: Some(Vec::new()),
            mu: Shake256::default().chain(tr),
        };
        stream.append(&framing.prefix(params)?);
        Ok(stream)
    }

    /// Adds the next piece of the message.
    pub fn update(&mut self, bytes: &[u8]) {
        match &mut self.prehash {
            Some(hasher) => hasher.update(bytes),
            None => self.append(bytes),
        }
    }

    /// M′ if it is short enough to have been kept, and mu otherwise.
    pub fn finish(mut self) -> Message {
        if let Some(hasher) = self.prehash.take() {
            self.append(&hasher.finish());
        }
        match self.formatted {
            Some(formatted) => Message::Formatted(formatted),
            None => Message::Mu(squeeze(&mut self.mu.finalize_xof())),
        }
    }

    fn append(&mut self, bytes: &[u8]) {
        self.mu.update(bytes);
        match &mut self.formatted {
            Some(kept) if kept.len() + bytes.len() <= Self::KEPT_BYTES => kept.extend(bytes),
            _ => self.formatted = None,
        }
    }
}

impl io::Write for MessageStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
