//! How an amount of money is written.

use std::fmt;

/// US dollars, to the cent, or to three significant digits below a dollar: a cheap run must not
/// read as free.
#[derive(Clone, Copy, Debug)]
pub struct Dollars(pub f64);

impl fmt::Display for Dollars {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 <= 0.0 {
            return f.write_str("$0");
        }
        let decimals = (2.0 - self.0.log10().floor()).clamp(2.0, 12.0) as usize;
        let written = format!("{:.decimals$}", self.0);
        let (cents, rest) = written.split_at(written.len() + 2 - decimals);
        write!(f, "${cents}{}", rest.trim_end_matches('0'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_amount_does_not_read_as_nothing() {
        let written = [0.0, 0.000_021, 0.012_345, 0.5, 1234.567].map(|x| Dollars(x).to_string());
        assert_eq!(written, ["$0", "$0.000021", "$0.0123", "$0.50", "$1234.57"]);
    }
}
