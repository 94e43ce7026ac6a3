//! Packs the command's relocations where the system can load them so. Polars brings some 700,000,
//! and unpacked they cost every start 17 MB of memory.

use std::env::var;
use std::process::Command;

const FIRST_GLIBC_THAT_UNPACKS: (u32, u32) = (2, 36);

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // `ragtrial init` holds these.
    println!("cargo::rerun-if-changed=../../configs");
    println!("cargo::rerun-if-changed=../../datasets");
    let is_native_glibc =
        var("TARGET") == var("HOST") && var("TARGET").is_ok_and(|name| name.ends_with("linux-gnu"));
    if is_native_glibc && glibc_version() >= Some(FIRST_GLIBC_THAT_UNPACKS) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}

fn glibc_version() -> Option<(u32, u32)> {
    let reply = Command::new("getconf").arg("GNU_LIBC_VERSION").output();
    let text = String::from_utf8(reply.ok()?.stdout).ok()?;
    let mut numbers = text.trim().strip_prefix("glibc ")?.split('.');
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
}
