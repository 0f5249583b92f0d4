//! Answers the questions of cases.cs, which come on standard input, with the `dotnet` module.

mod dotnet;

use dotnet::{Casing, DecimalMath, Exception, Format, NumberStyles, Parse, Separate, Text, Utf16};
use num_bigint::BigInt;
use rust_decimal::Decimal;

fn parsed<T: Parse + Text>(text: &str, style: &str) -> Result<String, Exception> {
    let styles = match style {
        "Any" => NumberStyles::ANY,
        "Float" => NumberStyles::FLOAT,
        "Number" => NumberStyles::NUMBER,
        "None" => NumberStyles::NONE,
        "HexNumber" => NumberStyles::HEX_NUMBER,
        _ => T::STYLES,
    };
    Ok(dotnet::parse_styled::<T>(text, styles)?.text())
}

fn answer(call: &str, a: &str, b: &str) -> Result<String, Exception> {
    let int = |text: &str| text.parse::<i32>().unwrap();
    let double = || f64::from_bits(a.parse::<i64>().unwrap() as u64);
    let float = || f32::from_bits(int(a) as u32);
    let decimal = |text: &str| Decimal::from_str_exact(text).unwrap();
    let big = || a.parse::<BigInt>().unwrap();
    let words = |parts: &[&dyn Text]| dotnet::join(" ", parts);
    Ok(match call {
        "double" => double().format(b),
        "float" => float().format(b),
        "decimal" => decimal(a).format(b),
        "int" => int(a).format(b),
        "BigInteger" => big().format(b),
        "int.Parse" => parsed::<i32>(a, b)?,
        "short.Parse" => parsed::<i16>(a, b)?,
        "double.Parse" => parsed::<f64>(a, b)?,
        "decimal.Parse" => parsed::<Decimal>(a, b)?,
        "BigInteger.Parse" => parsed::<BigInt>(a, b)?,
        "uint.TryParse" => dotnet::parse_int::<u32>(a).map_or("no".to_string(), |n| n.text()),
        "+" => decimal(a).checked_plus(decimal(b))?.text(),
        "-" => decimal(a).checked_plus(-decimal(b))?.text(),
        "*" => decimal(a).checked_times(decimal(b))?.text(),
        "/" => decimal(a).checked_divided_by(decimal(b))?.text(),
        "%" => decimal(a).checked_modulo(decimal(b))?.text(),
        "decimal.Round" => {
            let d = decimal(a);
            words(&[&d.round_dp(int(b) as u32), &d.floor(), &d.ceil(), &d.trunc()])
        }
        "decimal.ToDouble" => dotnet::decimal_to_f64(decimal(a)).text(),
        "double.ToDecimal" => dotnet::decimal_from_f64(double())?.text(),
        "float.ToDecimal" => dotnet::decimal_from_f32(float())?.text(),
        "double.Round" => dotnet::round(double(), int(b)).text(),
        "float.Round" => dotnet::round_f32_by(float(), int(b), f32::round_ties_even).text(),
        "double.ToInt32" => dotnet::checked_round_to::<i32>(double())?.text(),
        "BigInteger.ToDouble" => words(&[
            &dotnet::big_to_f64(&big()),
            &dotnet::big_log(&big(), 10.0).format("F10"),
            &dotnet::bit_length(&big()),
        ]),
        "Random" => {
            let mut random = dotnet::Random::with_seed(int(a));
            words(&[
                &random.next_i32(),
                &random.next_between(-5, 99),
                &random.next_between(-9, i32::MAX),
                &random.next_i64_between(0, i64::MAX),
                &random.next_f64(),
            ])
        }
        "search" => words(&[
            &a.utf16_len(),
            &a.index_of_str(b),
            &a.last_index_of_str(b),
            &(dotnet::compare(a, b) as i32),
            &dotnet::align(a, 9),
        ]),
        "Split" => {
            let by_either = dotnet::join("|", a.split_strs(&[b.to_string(), " ".to_string()]));
            dotnet::join("|", a.split_str(b)) + "/" + &by_either
        }
        "SplitSome" => dotnet::join("|", a.splitn_non_empty(int(b) as usize, &[' ', ','])),
        "Substring" => {
            let part = a.checked_substring_from(int(b) as usize)?;
            dotnet::join(" ", dotnet::chars(&part).map(|c| c as u16))
        }
        "char" => {
            let c = dotnet::to_char(int(a) as u16);
            words(&[
                &(c.to_upper() as u16),
                &(c.to_lower() as u16),
                &dotnet::is_digit(c),
                &c.is_whitespace(),
                &(dotnet::unicode_class(c) == 'P'),
            ])
        }
        _ => panic!("unknown call {call}"),
    })
}

fn main() {
    while let Some(line) = dotnet::read_line() {
        let fields: Vec<&str> = line.split('\t').collect();
        match answer(fields[0], fields[1], fields[2]) {
            Ok(text) => println!("{text}"),
            Err(error) => println!("!{}", error.message().replace('\n', " ")),
        }
    }
}
