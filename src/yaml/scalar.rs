//! Which unquoted words are null, a boolean or a number. `yes`, `no`, `1_000` and dates are text.

use super::Value;

/// The value of an unquoted scalar, or `None` if it is just text.
pub fn typed(text: &str) -> Option<Value> {
    match text.as_bytes().first()? {
        b'0'..=b'9' | b'+' | b'-' | b'.' => integer(text).or_else(|| float(text)),
        _ => null(text).or_else(|| boolean(text)),
    }
}

pub fn null(text: &str) -> Option<Value> {
    matches!(text, "~" | "null" | "Null" | "NULL").then_some(Value::Null)
}

pub fn boolean(text: &str) -> Option<Value> {
    match text {
        "true" | "True" | "TRUE" => Some(Value::Bool(true)),
        "false" | "False" | "FALSE" => Some(Value::Bool(false)),
        _ => None,
    }
}

pub fn integer(text: &str) -> Option<Value> {
    let (sign, body) = signed(text);
    let (radix, digits) = match body.split_at_checked(2) {
        Some(("0b", digits)) => (2, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0x", digits)) => (16, digits),
        _ => (10, body),
    };
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return None;
    }
    let size = if radix == 10 { digits.parse().ok()? } else { power_of_two_digits(digits, radix)? };
    // `-0` alone loses its sign.
    size.is_finite().then(|| Value::Number(if body == "0" { 0.0 } else { sign * size }))
}

/// Rounds once, from the leading digits: they hold more bits than a float has.
fn power_of_two_digits(digits: &str, radix: u32) -> Option<f64> {
    let digits = digits.trim_start_matches('0');
    let (head, tail) = digits.split_at(digits.len().min((128 / radix.ilog2()) as usize));
    let head = if head.is_empty() { 0 } else { u128::from_str_radix(head, radix).ok()? };
    let sticky = u128::from(tail.bytes().any(|digit| digit != b'0'));
    Some((head | sticky) as f64 * f64::from(radix).powi(tail.len() as i32))
}

pub fn float(text: &str) -> Option<Value> {
    let (sign, body) = signed(text);
    let number = match body.as_bytes() {
        b".inf" | b".Inf" | b".INF" => sign * f64::INFINITY,
        b".nan" | b".NaN" | b".NAN" if body == text => f64::NAN,
        // A fraction without its leading digit takes no sign.
        [b'0'..=b'9', ..] => sign * body.parse().ok().filter(|size: &f64| size.is_finite())?,
        [b'.', ..] if body == text => body.parse().ok().filter(|size: &f64| size.is_finite())?,
        _ => return None,
    };
    Some(Value::Number(number))
}

fn signed(text: &str) -> (f64, &str) {
    match text.strip_prefix('-') {
        Some(body) => (-1.0, body),
        None => (1.0, text.strip_prefix('+').unwrap_or(text)),
    }
}

/// JavaScript's `String(number)`.
pub fn number_text(number: f64) -> String {
    ryu_js::Buffer::new().format(number).to_owned()
}
