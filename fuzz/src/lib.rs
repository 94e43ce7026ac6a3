//! What the fuzz targets hold the parsers to.

pub mod dataset;
pub mod text;

/// The first `N` fields of an input, divided by form feeds. Those that it lacks are empty.
pub fn fields<const N: usize>(input: &str) -> [&str; N] {
    let mut fields = input.splitn(N, '\x0c');
    std::array::from_fn(|_| fields.next().unwrap_or_default())
}
