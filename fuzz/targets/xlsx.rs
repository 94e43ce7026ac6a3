//! Workbooks. The input is their XML parts, since a changed zip file would only fail its checksum.

#![no_main]

use std::io::{Cursor, Write};

use ragtrial_fuzz::dataset::read;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const PARTS: [&str; 6] = [
    "xl/worksheets/sheet1.xml",
    "xl/sharedStrings.xml",
    "xl/styles.xml",
    "xl/workbook.xml",
    "xl/_rels/workbook.xml.rels",
    "_rels/.rels",
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, part) in PARTS.into_iter().zip(input.split(|&byte| byte == b'\x0c')) {
        archive.start_file(name, stored).unwrap();
        archive.write_all(part).unwrap();
    }
    read("rows.xlsx", archive.finish().unwrap().into_inner()).ok();
});
