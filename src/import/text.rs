//! A text file's bytes into a string.

use anyhow::{Result, bail};

/// UTF-8, or UTF-16 if a byte-order mark says so.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        let line = 1 + text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count();
        bail!("line {line} is not valid {}; save the file as UTF-8", encoding.name());
    }
    Ok(text.into_owned())
}

/// With U+FFFD for what is malformed. Only for text that is never written back.
pub fn decode_lossily(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    let (text, _encoding, _is_malformed) = encoding_rs::UTF_8.decode(bytes);
    text
}
