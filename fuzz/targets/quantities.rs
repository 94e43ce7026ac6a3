//! Numbers, dates and times: in order, finite, and on the calendar.

#![no_main]

use ragtrial_core::text::{Amount, quantities};
use ragtrial_fuzz::text::pieces;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let found = quantities(text);
    pieces(text, found.iter().map(|quantity| quantity.span.clone()));
    for quantity in found {
        let is_possible = match quantity.value {
            Amount::Number(number) => number.is_finite(),
            Amount::Date { year, month, day } => {
                (year.is_some() || month.is_some() || day.is_some())
                    && month.is_none_or(|month| (1..=12).contains(&month))
                    && day.is_none_or(|day| (1..=31).contains(&day))
            }
        };
        assert!(is_possible, "{quantity:?}");
        assert!(quantity.value.is_stated_by(&quantity.value));
    }
});
