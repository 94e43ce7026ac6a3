//! A run folder that may be an address. The work is done in a local copy.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use ragtrial_core::hash::sha256;
use ragtrial_core::{Error, Result};
use ragtrial_data::folder::{LOCK, MANIFEST, PLOTS, RunFolder, is_run_file};
use ragtrial_models::progress;

use crate::address::Address;
use crate::bucket::Bucket;
use crate::copies::{self, Copies, Stamp};

/// Between uploads of the logs. A large log waits longer, and so takes a tenth of the time.
const PAUSE: Duration = Duration::from_secs(2);
const PAUSE_PER_UPLOAD: u32 = 9;

pub struct Folder {
    local: PathBuf,
    remote: Option<Remote>,
}

struct Remote {
    address: Address,
    copies: Copies,
    /// The files that were ours when it was opened.
    found: BTreeSet<String>,
    _lock: Option<File>,
}

impl Folder {
    /// The folder as it is now, not to be changed.
    pub fn read(path: &Path) -> Result<Self> {
        Self::open(path, false)
    }

    /// The folder for this process alone, of those on this machine. [`Self::publish`] uploads it.
    pub fn write(path: &Path) -> Result<Self> {
        Self::open(path, true)
    }

    pub fn path(&self) -> &Path {
        &self.local
    }

    fn open(path: &Path, writes: bool) -> Result<Self> {
        let Some(address) = Address::of(path)? else {
            let local = path.to_owned();
            return Ok(Self {
                local,
                remote: None,
            });
        };
        let copies = Copies::open(&address)?;
        let purpose = if writes { "written" } else { "read" };
        let home = copies
            .root
            .join(format!("{purpose}/{:.16}", sha256(address.to_string())));
        let local = copies::inside(&home.join("copy"), address.name())?;
        copies::register(&local, &address);
        let lock = std::fs::create_dir_all(&local).and_then(|()| File::create(home.join("lock")));
        let lock = lock.map_err(|cause| Error::cannot_write(&home, cause))?;
        if !writes {
            lock.lock()
                .map_err(|cause| Error::cannot_write(&home, cause))?;
        } else if lock.try_lock().is_err() {
            return Err(
                Error::input(format!("another ragtrial process is using {address}"))
                    .with_help("wait for it to end, or choose another folder with --out"),
            );
        }
        let found = pull(&copies, &address, &local)?;
        let remote = Some(Remote {
            address,
            copies,
            found,
            _lock: writes.then_some(lock),
        });
        Ok(Self { local, remote })
    }

    /// Does the work of a run, and meanwhile uploads its logs, so that another machine can resume.
    pub fn while_logging<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let Some(remote) = &self.remote else {
            return work();
        };
        // A key that may only read is found out before any call is paid for.
        RunFolder::claim(&self.local)?;
        remote.upload(&self.local, LOCK)?;
        let (stop, stopped) = channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let (mut pause, mut has_warned) = (PAUSE, false);
                while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                    let started = Instant::now();
                    if let Err(cause) = remote.upload_open_logs(&self.local)
                        && !std::mem::replace(&mut has_warned, true)
                    {
                        progress::say(format_args!("warning: {cause}; the run goes on"));
                    }
                    pause = PAUSE.max(started.elapsed() * PAUSE_PER_UPLOAD);
                }
            });
            let _stop = stop;
            work()
        })
    }

    /// Uploads what has changed, whatever the `outcome`. The manifest goes first and returns last,
    /// so no reader takes the tables of two runs for one.
    pub fn publish<T>(&self, outcome: Result<T>) -> Result<T> {
        match (
            self.remote.as_ref().map(|remote| remote.push(&self.local)),
            outcome,
        ) {
            (Some(Err(unsaved)), Ok(_)) => Err(unsaved),
            (_, outcome) => outcome,
        }
    }
}

/// The folders directly in a folder, in order.
pub fn subfolders(path: &Path) -> Result<Vec<PathBuf>> {
    let mut all: Vec<PathBuf> = match Address::of(path)? {
        Some(address) => {
            let (_, names) = Bucket::open(&address)?.children(&address)?;
            names
                .iter()
                .map(|name| format!("{address}/{name}").into())
                .collect()
        }
        None => {
            let entries = std::fs::read_dir(path).into_iter().flatten().flatten();
            entries
                .map(|entry| entry.path())
                .filter(|path| path.is_dir())
                .collect()
        }
    };
    all.sort();
    Ok(all)
}

fn is_log(name: &str) -> bool {
    name.ends_with(".sqlite")
}

/// Returns the names of our objects. A log that has grown since its upload is kept.
fn pull(copies: &Copies, address: &Address, local: &Path) -> Result<BTreeSet<String>> {
    let (mut objects, folders) = copies.bucket.children(address)?;
    objects.retain(|object| is_run_file(&object.name));
    if folders.iter().any(|name| name == PLOTS) {
        for mut plot in copies.bucket.children(&address.join(PLOTS)?)?.0 {
            plot.name = format!("{PLOTS}/{}", plot.name);
            objects.push(plot);
        }
    }
    let found = BTreeSet::from_iter(objects.iter().map(|object| object.name.clone()));
    for name in copies::files(local) {
        // A process that was killed may have left a log that it never uploaded.
        let is_unsent = is_log(name.trim_end_matches("-wal")) && found.contains(LOCK);
        if !found.contains(&name) && !is_unsent {
            copies::remove(&local.join(name))?;
        }
    }
    for object in &objects {
        let file = local.join(&object.name);
        let is_ours = || {
            copies
                .stamp(&file)
                .is_some_and(|s| s.version == object.version)
        };
        if !(is_log(&object.name) && file.exists() && is_ours()) {
            copies.refresh(address, object, local)?;
        }
    }
    Ok(found)
}

impl Remote {
    fn push(&self, local: &Path) -> Result<()> {
        let is_passing = |name: &str| {
            [".partial", "-wal", "-shm"]
                .iter()
                .any(|end| name.ends_with(end))
        };
        let mut files = copies::files(local);
        files.retain(|name| !is_passing(name));
        let gone = Vec::from_iter(self.found.iter().filter(|name| !files.contains(name)));
        let changed = files
            .iter()
            .filter(|name| !self.found.contains(*name) || self.has_changed(local, name));
        // The logs are what was paid for, so they are saved first.
        let (logs, results): (Vec<_>, Vec<_>) =
            changed.partition(|name| is_log(name) || *name == LOCK);
        logs.iter().try_for_each(|name| self.upload(local, name))?;
        if results.is_empty() && gone.is_empty() {
            return Ok(());
        }
        let manifest = self.found.get(MANIFEST);
        for name in manifest.into_iter().chain(gone) {
            self.copies.bucket.delete(&self.address.join(name)?)?;
        }
        let manifest = files.iter().find(|name| *name == MANIFEST);
        let others = results.into_iter().filter(|name| *name != MANIFEST);
        others
            .chain(manifest)
            .try_for_each(|name| self.upload(local, name))
    }

    fn upload_open_logs(&self, local: &Path) -> Result<()> {
        let names = copies::files(local);
        let mut open = names.iter().filter_map(|name| name.strip_suffix("-wal"));
        open.try_for_each(|name| match self.has_changed(local, name) {
            true => self.upload(local, name),
            false => Ok(()),
        })
    }

    fn has_changed(&self, local: &Path, name: &str) -> bool {
        let file = local.join(name);
        (self.copies.stamp(&file)).is_none_or(|stamp| stamp.state != copies::state(&file))
    }

    fn upload(&self, local: &Path, name: &str) -> Result<()> {
        let (file, address) = (local.join(name), self.address.join(name)?);
        let state = copies::state(&file);
        let version = if copies::write_ahead(&file).exists() {
            let scratch =
                tempfile::tempdir().map_err(|e| Error::cannot_write(&std::env::temp_dir(), e))?;
            let copy = scratch.path().join(name);
            ragtrial_models::copy_open_log(&file, &copy)?;
            self.copies.bucket.upload(&copy, &address)?
        } else {
            self.copies.bucket.upload(&file, &address)?
        };
        self.copies.set_stamp(&file, &Stamp { version, state })
    }
}
