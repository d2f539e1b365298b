//! Splits an expression into numbers, names, texts and symbols.

use std::ops::Range;

use crate::limits;

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub message: String,
    pub help: Option<&'static str>,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Number(f64),
    Word(&'a str),
    /// In backticks, so never a keyword or a function.
    QuotedName(&'a str),
    Text(&'a str),
    Symbol(&'static str),
    End,
}

const SYMBOLS: [&str; 13] = ["<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "(", ")", ","];

pub fn split(text: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, SyntaxError> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let error =
            |(message, help, length)| SyntaxError { message, help, span: start..start + length };
        if tokens.len() == limits::EXPRESSION_TOKENS {
            let message = format!("an expression may have {} parts", limits::EXPRESSION_TOKENS);
            return Err(error((message, Some("move some of it into vars or derived columns"), 0)));
        }
        let (token, length) = first_token(rest).map_err(error)?;
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    tokens.push((Token::End, text.len()..text.len()));
    Ok(tokens)
}

/// A message, a remedy, and the length of the fault.
type Fault = (String, Option<&'static str>, usize);

fn first_token(text: &str) -> Result<(Token<'_>, usize), Fault> {
    let first = text.chars().next().unwrap_or_default();
    if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol)) {
        Ok((Token::Symbol(symbol), symbol.len()))
    } else if first.is_ascii_digit() || first == '.' {
        number(text)
    } else if first.is_alphabetic() || first == '_' {
        let length = word_length(text);
        Ok((Token::Word(&text[..length]), length))
    } else if matches!(first, '"' | '\'' | '`') {
        let (inside, _) = text[1..]
            .split_once(first)
            .ok_or_else(|| (format!("this {first} is never closed"), None, 1))?;
        let token = if first == '`' { Token::QuotedName(inside) } else { Token::Text(inside) };
        Ok((token, inside.len() + 2))
    } else {
        let help = match first {
            '=' => Some("to compare, write `==`"),
            '&' | '|' | '!' => Some("write `and`, `or` and `not`"),
            '“' | '”' | '‘' | '’' => {
                Some("curly quotes come from a word processor; type plain ones")
            }
            '%' => Some("a percentage is written `10%`"),
            '^' => Some("for a power, write `exp(y * ln(x))`"),
            _ => None,
        };
        Err((format!("`{first}` has no meaning in an expression"), help, first.len_utf8()))
    }
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !(c.is_alphanumeric() || c == '_' || c == '.')).unwrap_or(text.len())
}

fn number(text: &str) -> Result<(Token<'_>, usize), Fault> {
    let mut length = word_length(text);
    if text[..length].ends_with(['e', 'E']) && text[length..].starts_with(['+', '-']) {
        length += 1 + word_length(&text[length + 1..]);
    }
    let (digits, rest) = text.split_at(length);
    let Some(number) = digits.replace('_', "").parse().ok().filter(|x: &f64| x.is_finite()) else {
        let help = "in an expression, durations are plain seconds and sizes are plain bytes";
        return Err((format!("`{digits}` is not a number"), Some(help), length));
    };
    Ok(match rest.trim_start().strip_prefix('%') {
        Some(after) => (Token::Number(number / 100.0), text.len() - after.len()),
        None => (Token::Number(number), length),
    })
}
