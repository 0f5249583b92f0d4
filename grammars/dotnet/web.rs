//! Escaping for URLs and HTML, and message digests.

pub fn escape_uri_data(text: &str) -> String {
    String::from_iter(text.bytes().map(|byte| match byte {
        b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    }))
}

/// Escapes that spell no UTF-8 stay as they are.
pub fn unescape_uri_data(text: &str) -> String {
    let escaped = |rest: &str| {
        let digits = rest.strip_prefix('%')?.get(..2)?;
        let byte = u8::from_str_radix(digits, 16).ok()?;
        (!digits.starts_with('+')).then_some(byte)
    };
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let bytes = Vec::from_iter((0..4).map_while(|index| escaped(rest.get(index * 3..)?)));
        let chunk = bytes.utf8_chunks().next();
        let decoded = chunk.and_then(|chunk| chunk.valid().chars().next());
        plain.push(decoded.unwrap_or(first));
        rest = &rest[decoded.map_or(first.len_utf8(), |found| found.len_utf8() * 3)..];
    }
    plain
}

pub fn escape_html(text: &str) -> String {
    String::from_iter(text.chars().map(|each| match each {
        '<' => "&lt;".to_string(),
        '>' => "&gt;".to_string(),
        '&' => "&amp;".to_string(),
        '"' => "&quot;".to_string(),
        '\'' | '\u{A0}'..='\u{FF}' | '\u{10000}'.. => format!("&#{};", u32::from(each)),
        _ => each.to_string(),
    }))
}

pub fn sha256(bytes: &[u8]) -> Vec<u8> {
    <sha2::Sha256 as sha2::Digest>::digest(bytes).to_vec()
}

pub fn sha512(bytes: &[u8]) -> Vec<u8> {
    <sha2::Sha512 as sha2::Digest>::digest(bytes).to_vec()
}

/// `WebUtility.UrlEncode`.
pub fn escape_form_data(text: &str) -> String {
    String::from_iter(text.chars().map(|each| match each {
        ' ' => "+".to_string(),
        '~' => "%7E".to_string(),
        '!' | '*' | '(' | ')' => each.to_string(),
        _ => escape_uri_data(&each.to_string()),
    }))
}
