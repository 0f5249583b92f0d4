//! Normal forms, and the characters that a reader sees.

pub fn composed(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(text).collect()
}

pub fn decomposed(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfd(text).collect()
}

pub fn text_elements(text: &str) -> Vec<&str> {
    unicode_segmentation::UnicodeSegmentation::graphemes(text, true).collect()
}

/// The category of a C# `char`, which may stand in for a surrogate.
pub fn unit_category(c: char) -> unicode_general_category::GeneralCategory {
    if is_surrogate(c) {
        unicode_general_category::GeneralCategory::Surrogate
    } else {
        unicode_general_category::get_general_category(c)
    }
}
