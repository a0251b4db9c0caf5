//! Numbers as people read them.

/// Three significant digits or so.
pub fn rounded(value: f64) -> String {
    if value == 0.0 {
        return "0".to_owned();
    }
    let magnitude = value.abs().log10().floor();
    let decimals = (2.0 - magnitude).clamp(0.0, 12.0) as usize;
    format!("{value:.decimals$}")
}

pub fn milliseconds(ms: f64) -> String {
    let decimals = if ms < 100.0 { 2 } else { 1 };
    format!("{ms:.decimals$} ms")
}

/// With commas between the thousands.
pub fn count(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", count(number / 1000), number % 1000) }
}

/// "1 light" or "2,048 lights".
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

pub fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}

/// Takes a share from 0 to 1.
pub fn percent(share: f64) -> String {
    let percent = share * 100.0;
    if share < 0.1 { format!("{percent:.1}%") } else { format!("{percent:.0}%") }
}

pub fn decibels(psnr: f64) -> String {
    if psnr.is_finite() { format!("{psnr:.1} dB") } else { "identical".to_owned() }
}
