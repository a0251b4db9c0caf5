use std::path::Path;

use anyhow::{Context, Result, ensure};
use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};

use crate::import::read_file;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The bytes behind a data URI, or behind a path from the glTF file's folder.
pub fn read(uri: &str, folder: &Path) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        let (_, encoded) = data.split_once(";base64,").context("its data URI is not base64")?;
        return BASE64.decode(encoded).context("its data URI is damaged");
    }
    ensure!(!uri.contains("://"), "{uri} is an address; latelight reads only files and data URIs");
    let relative = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    ensure!(!relative.starts_with("//"), "{uri} names another host; latelight reads only files and data URIs");
    let path = folder.join(relative);
    read_file(&path).with_context(|| format!("cannot read {}", path.display()))
}
