//! The CPU time and memory of processes, as Linux's `/proc` gives them.

use std::fs;
use std::path::Path;

use serde::Serialize;

/// `/proc` counts in hundredths of a second, whatever the kernel's own clock.
const TICKS_A_SECOND: f64 = 100.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Footprint {
    /// User and system time, over all threads.
    pub cpu_seconds: f64,
    /// The sum of each process's peak resident memory.
    pub peak_memory_bytes: u64,
}

impl Footprint {
    /// This process so far, without its children. `None` where there is no `/proc`.
    pub fn own() -> Option<Self> {
        let folder = Path::new("/proc/self");
        let stat = Stat::parse(&fs::read_to_string(folder.join("stat")).ok()?)?;
        Some(Self {
            cpu_seconds: stat.own_ticks as f64 / TICKS_A_SECOND,
            peak_memory_bytes: peak_memory(folder)?,
        })
    }

    /// The living members of these process groups, with the children that they waited for. The
    /// leaders are ragtrial's own, and are left out.
    pub(crate) fn of_groups(leaders: &[u32]) -> Option<Self> {
        let member = |entry: fs::DirEntry| {
            let id: u32 = entry.file_name().to_str()?.parse().ok()?;
            let stat = Stat::parse(&fs::read_to_string(entry.path().join("stat")).ok()?)?;
            (leaders.contains(&stat.group) && id != stat.group).then_some(())?;
            let ticks = stat.own_ticks + stat.children_ticks;
            Some((ticks, peak_memory(&entry.path())?))
        };
        let members = fs::read_dir("/proc").ok()?.flatten().filter_map(member);
        let (ticks, peak_memory_bytes) = members.reduce(|a, b| (a.0 + b.0, a.1 + b.1))?;
        Some(Self {
            cpu_seconds: ticks as f64 / TICKS_A_SECOND,
            peak_memory_bytes,
        })
    }
}

#[derive(Debug, PartialEq)]
struct Stat {
    group: u32,
    own_ticks: u64,
    children_ticks: u64,
}

impl Stat {
    /// The second field is the program's name in brackets, and may hold anything.
    fn parse(line: &str) -> Option<Self> {
        let fields: Vec<&str> = line.rsplit_once(')')?.1.split_whitespace().collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Self {
            group: field(5)?.try_into().ok()?,
            own_ticks: field(14)? + field(15)?,
            children_ticks: field(16)? + field(17)?,
        })
    }
}

fn peak_memory(folder: &Path) -> Option<u64> {
    let status = fs::read_to_string(folder.join("status")).ok()?;
    let line = status.lines().find_map(|l| l.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_with_spaces_and_brackets_shifts_no_field() {
        let stat = Stat::parse("7 (a) b) S 1 42 42 0 -1 0 0 0 0 0 30 4 500 60 20 0 1");
        let expected = Stat {
            group: 42,
            own_ticks: 34,
            children_ticks: 560,
        };
        assert_eq!(stat, Some(expected));
    }
}
