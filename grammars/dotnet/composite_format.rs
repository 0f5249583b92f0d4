//! `string.Format` with a format that is known only at run time.

/// A composite format, whose placeholders are filled one argument after another.
#[derive(Clone, Debug)]
pub struct CompositeFormat {
    pieces: Vec<FormatPiece>,
    arguments: usize,
}

#[derive(Clone, Debug)]
enum FormatPiece {
    Done(String),
    /// An argument's index, a width and a specifier.
    Waiting(usize, i32, String),
    /// Why the format is wrong from here on.
    Invalid(String),
}

impl CompositeFormat {
    pub fn of_format(format: &str) -> Self {
        let (mut pieces, mut rest) = (Vec::new(), format);
        while let Some(brace) = rest.find(['{', '}']) {
            pieces.push(FormatPiece::Done(rest[..brace].to_string()));
            rest = &rest[brace..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                pieces.push(FormatPiece::Done(rest[..1].to_string()));
                rest = &rest[2..];
            } else if let Some((placeholder, after)) = read_placeholder(rest) {
                pieces.push(placeholder);
                rest = after;
            } else {
                let reason = "Input string was not in a correct format.";
                pieces.push(FormatPiece::Invalid(reason.to_string()));
                rest = "";
            }
        }
        pieces.push(FormatPiece::Done(rest.to_string()));
        Self {
            pieces,
            arguments: 0,
        }
    }

    /// The next argument, which ignores specifiers.
    pub fn with_text(self, text: &str) -> Self {
        self.with_argument(|_| text.to_string())
    }

    pub fn with_value(self, value: impl Format + Text) -> Self {
        self.with_argument(|specifier| match specifier {
            "" => value.text(),
            _ => value.format(specifier),
        })
    }

    pub fn with_object(self, object: impl Into<Option<Object>>) -> Self {
        let Some(object) = object.into() else {
            return self.with_text("");
        };
        macro_rules! if_boxed {
            ($($type:ty),*) => {$(
                if let Some(number) = object.downcast::<$type>() {
                    return self.with_value(number);
                }
            )*};
        }
        if_boxed!(i8, i16, i32, i64, u8, u16, u32, u64, f32, f64);
        if_boxed!(rust_decimal::Decimal);
        self.with_text(&object.text())
    }

    fn with_argument(mut self, lay_out: impl Fn(&str) -> String) -> Self {
        for piece in &mut self.pieces {
            match piece {
                FormatPiece::Waiting(index, width, specifier) if *index == self.arguments => {
                    *piece = FormatPiece::Done(align(&lay_out(specifier), *width));
                }
                _ => {}
            }
        }
        self.arguments += 1;
        self
    }

    pub fn filled_text(self) -> Result<String, Exception> {
        let missing = "Index (zero based) must be greater than or equal to zero and less than the size of the argument list.";
        let texts = self.pieces.into_iter().map(|piece| match piece {
            FormatPiece::Done(text) => Ok(text),
            FormatPiece::Waiting(..) => Err(Exception::new(&FORMAT_EXCEPTION, missing)),
            FormatPiece::Invalid(reason) => Err(Exception::new(&FORMAT_EXCEPTION, reason)),
        });
        texts.collect()
    }
}

/// Reads `{index,width:specifier}`, and gives what follows it.
fn read_placeholder(text: &str) -> Option<(FormatPiece, &str)> {
    let (inside, after) = text.strip_prefix('{')?.split_once('}')?;
    let (numbers, specifier) = inside.split_once(':').unwrap_or((inside, ""));
    let (index, width) = numbers.split_once(',').unwrap_or((numbers, "0"));
    if numbers.contains('+') || specifier.contains('{') {
        return None;
    }
    let index = index.trim_end_matches(' ').parse().ok()?;
    let width = width.trim_matches(' ').parse().ok()?;
    let placeholder = FormatPiece::Waiting(index, width, specifier.to_string());
    Some((placeholder, after))
}
