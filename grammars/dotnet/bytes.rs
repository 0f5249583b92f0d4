//! Bytes as numbers and as text.

/// The first `N` bytes, for `from_le_bytes` and its kin.
pub fn first_bytes<const N: usize>(bytes: &[u8]) -> [u8; N] {
    *bytes.first_chunk().expect("too few bytes")
}

pub fn try_first_bytes<const N: usize>(bytes: &[u8]) -> Result<[u8; N], Exception> {
    let message = "Specified argument was out of the range of valid values. (Parameter 'length')";
    let found = bytes.first_chunk().copied();
    found.ok_or_else(|| Exception::new(&ARGUMENT_OUT_OF_RANGE_EXCEPTION, message))
}

/// Such as `0A-FF`.
pub fn dashed_hex(bytes: &[u8]) -> String {
    let pairs: Vec<_> = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
    pairs.join("-")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Starts a file with a byte order mark.
    Utf8,
    Utf8Unmarked,
    Utf16Le,
    Utf16Be,
    Ascii,
    Latin1,
}

impl Encoding {
    /// What the encoding lacks becomes `?`.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let units = text.encode_utf16();
        match self {
            Self::Utf8 | Self::Utf8Unmarked => text.as_bytes().to_vec(),
            Self::Utf16Le => units.flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => units.flat_map(u16::to_be_bytes).collect(),
            Self::Ascii => units
                .map(|unit| if unit < 0x80 { unit as u8 } else { b'?' })
                .collect(),
            Self::Latin1 => units
                .map(|unit| u8::try_from(unit).unwrap_or(b'?'))
                .collect(),
        }
    }

    pub fn decode(self, bytes: &[u8]) -> String {
        let from_pairs = |unit: fn([u8; 2]) -> u16| {
            let units = bytes
                .chunks(2)
                .map(|pair| pair.try_into().map_or(0xFFFD, unit));
            String::from_utf16_lossy(&Vec::from_iter(units))
        };
        match self {
            Self::Utf8 | Self::Utf8Unmarked => String::from_utf8_lossy(bytes).into_owned(),
            Self::Utf16Le => from_pairs(u16::from_le_bytes),
            Self::Utf16Be => from_pairs(u16::from_be_bytes),
            Self::Ascii => bytes
                .iter()
                .map(|&byte| {
                    if byte.is_ascii() {
                        char::from(byte)
                    } else {
                        '?'
                    }
                })
                .collect(),
            Self::Latin1 => bytes.iter().copied().map(char::from).collect(),
        }
    }

    /// The byte order mark.
    pub fn preamble(self) -> &'static [u8] {
        match self {
            Self::Utf8 => &[0xEF, 0xBB, 0xBF],
            Self::Utf16Le => &[0xFF, 0xFE],
            Self::Utf16Be => &[0xFE, 0xFF],
            Self::Utf8Unmarked | Self::Ascii | Self::Latin1 => &[],
        }
    }

    /// Decodes a file's bytes, in which a byte order mark outranks this encoding.
    pub fn decode_file(self, bytes: &[u8]) -> String {
        [Self::Utf8, Self::Utf16Le, Self::Utf16Be]
            .into_iter()
            .find_map(|marked| Some(marked.decode(bytes.strip_prefix(marked.preamble())?)))
            .unwrap_or_else(|| self.decode(bytes))
    }
}

/// Reads a GUID, with or without its hyphens and brackets.
pub fn parse_guid(text: &str) -> Option<uuid::Uuid> {
    let text = text.trim();
    let bare = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    uuid::Uuid::try_parse(bare.unwrap_or(text))
        .ok()
        .filter(|_| !text.contains(':'))
}

impl Text for uuid::Uuid {
    fn text(&self) -> String {
        self.to_string()
    }
}

impl Format for uuid::Uuid {
    fn format(&self, format: &str) -> String {
        match format {
            "" | "D" | "d" => self.to_string(),
            "N" | "n" => self.simple().to_string(),
            "B" | "b" => self.braced().to_string(),
            "P" | "p" => format!("({self})"),
            _ => panic!("unsupported GUID format {format:?}"),
        }
    }
}

/// Copies the bytes to the start of the destination and gives their count, unless they do not fit.
pub fn write_if_fits(bytes: &[u8], destination: &mut [u8]) -> Option<usize> {
    destination.get_mut(..bytes.len())?.copy_from_slice(bytes);
    Some(bytes.len())
}

/// `BitArray.CopyTo`: the first bit is the lowest.
pub fn pack_bits(bits: &[bool], bytes: &mut [u8]) {
    for (index, eight) in bits.chunks(8).enumerate() {
        let from_highest = eight.iter().rev();
        bytes[index] = from_highest.fold(0, |byte, &bit| (byte << 1) | u8::from(bit));
    }
}

pub fn combine_bits(bits: &mut [bool], others: &[bool], combine: fn(bool, bool) -> bool) {
    assert_eq!(bits.len(), others.len(), "the lengths differ");
    for (bit, &other) in bits.iter_mut().zip(others) {
        *bit = combine(*bit, other);
    }
}

/// Half of a surrogate pair becomes U+FFFD.
pub fn utf8(text: &str) -> Vec<u8> {
    let is_half = |c| ('\u{10D800}'..='\u{10DFFF}').contains(&c);
    text.replace(is_half, "\u{FFFD}").into_bytes()
}
