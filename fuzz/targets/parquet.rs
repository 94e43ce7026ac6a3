//! Parquet: a damaged file gives examples or an error that names it.

#![no_main]

libfuzzer_sys::fuzz_target!(|content: &[u8]| {
    ragtrial_fuzz::dataset::read("rows.parquet", content).ok();
});
