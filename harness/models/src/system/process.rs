//! Starts a program, trades lines with it, and makes sure that it ends.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::FutureExt;
use ragtrial_core::text::inert_line;
use ragtrial_core::{Error, Result};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::lock;
use crate::remote::transport::LARGEST_REPLY_BYTES;

/// How the failure of a program that stayed silent begins.
pub const NO_REPLY: &str = "no reply within the `timeout`";
const STDERR_TAIL_BYTES: usize = 1000;
/// How long a process may take to exit once it has reason to.
const GRACE: Duration = Duration::from_secs(2);
const SHELL_OPERATORS: [&str; 9] = ["|", "||", "&", "&&", ";", "<", ">", ">>", "2>&1"];

pub(super) struct Program {
    /// Never empty.
    words: Vec<String>,
    folder: PathBuf,
}

impl Program {
    /// A lone string is split as a shell would split it, unless it names a file.
    pub fn new(written: &[String], folder: PathBuf) -> Result<Self> {
        let words = match written {
            [line] if !folder.join(line).is_file() => split(line)?,
            // A bare name would be looked for on the PATH.
            [file] => vec![Path::new(".").join(file).to_string_lossy().into_owned()],
            _ => written.to_vec(),
        };
        if words.first().is_none_or(String::is_empty) {
            return Err(Error::input("`command` names no program")
                .with_help("write it like `command: [python3, system.py]`"));
        }
        Ok(Self { words, folder })
    }

    pub fn label(&self) -> String {
        self.words.join(" ")
    }

    pub fn identity(&self) -> Value {
        json!([self.words, self.folder.to_string_lossy()])
    }

    pub fn start(&self) -> Result<Process> {
        if !self.folder.is_dir() {
            let error = Error::input(format!("{} is not a folder", self.folder.display()));
            return Err(error.with_help("correct `system.folder`"));
        }
        let program = Path::new(&self.words[0]);
        let mut command = Command::new(match program.components().count() {
            1 => program.to_owned(),
            _ => self.folder.join(program),
        });
        command
            .args(&self.words[1..])
            .current_dir(&self.folder)
            .kill_on_drop(true);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        // Otherwise Python holds back what it prints into a pipe, and may not read UTF-8.
        command
            .env("PYTHONUNBUFFERED", "1")
            .env("PYTHONIOENCODING", "utf-8");
        let warden = warden(&mut command);
        let cannot_start = |cause: String| {
            let (program, folder) = (program.display(), self.folder.display());
            Error::input(format!("cannot start `{program}` in {folder}: {cause}")).with_help(
                "correct `system.command`; a script needs its interpreter, as in `python3 system.py`",
            )
        };
        let mut child = command
            .spawn()
            .map_err(|cause| cannot_start(cause.to_string()))?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(cannot_start("it has no pipes".to_owned()));
        };
        let tail = Arc::default();
        Ok(Process {
            child,
            warden,
            stdin: Some(stdin),
            stdout: BufReader::new(stdout),
            listener: tokio::spawn(keep_tail(stderr, Arc::clone(&tail))),
            tail,
        })
    }
}

fn split(line: &str) -> Result<Vec<String>> {
    let unclosed = || Error::input("`command` has a quote that is not closed");
    let words = shlex::split(line).ok_or_else(unclosed)?;
    if words.first().is_some_and(|word| word.contains('=')) {
        return Err(
            Error::input("`command` runs without a shell, so it cannot set a variable")
                .with_help("export the variable: the command inherits the environment"),
        );
    }
    match words
        .iter()
        .find(|word| SHELL_OPERATORS.contains(&word.as_str()))
    {
        Some(operator) => Err(Error::input(format!(
            "`command` runs without a shell, so `{operator}` has no meaning"
        ))
        .with_help("ask for one: `command: [sh, -c, \"...\"]`")),
        None => Ok(words),
    }
}

/// Puts the command in a new process group, led by a shell that kills the group when its own input
/// closes. That reaches what a launcher such as `uv run` started, and works even if we are killed.
#[cfg(unix)]
fn warden(command: &mut Command) -> Option<Child> {
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-c", "read _; kill -s KILL 0"])
        .process_group(0);
    shell
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let warden = shell.spawn().ok()?;
    command.process_group(warden.id()?.try_into().ok()?);
    Some(warden)
}

#[cfg(not(unix))]
fn warden(_: &mut Command) -> Option<Child> {
    None
}

/// Reads all the time, since a process blocks on a full pipe.
async fn keep_tail(mut stderr: ChildStderr, tail: Arc<Mutex<Vec<u8>>>) {
    let mut chunk = [0; 4096];
    while let Ok(length @ 1..) = stderr.read(&mut chunk).await {
        let mut tail = lock(&tail);
        tail.extend_from_slice(&chunk[..length]);
        let excess = tail.len().saturating_sub(STDERR_TAIL_BYTES);
        tail.drain(..excess);
    }
}

pub(super) struct Process {
    child: Child,
    warden: Option<Child>,
    stdin: Option<ChildStdin>,
    stdout: BufReader<ChildStdout>,
    listener: JoinHandle<()>,
    tail: Arc<Mutex<Vec<u8>>>,
}

impl Process {
    /// The id of its process group.
    pub fn group(&self) -> Option<u32> {
        self.warden.as_ref()?.id()
    }

    /// False when it has ended, or has printed something that no request asked for.
    pub fn is_quiet(&mut self) -> bool {
        match self.stdout.fill_buf().now_or_never() {
            Some(Ok(unasked)) => !unasked.is_empty() && unasked.trim_ascii().is_empty(),
            Some(Err(_)) => false,
            None => true,
        }
    }

    /// The next line that is not blank, or why there is none.
    pub async fn exchange(&mut self, request: &str, limit: Duration) -> Result<Vec<u8>, String> {
        match timeout(limit, self.next_line(request)).await {
            Ok(Some(line)) => Ok(line),
            Ok(None) => Err(match timeout(GRACE, self.child.wait()).await {
                Ok(Ok(status)) => format!("it ended without a reply ({status})"),
                _ => "it closed its output without a reply".to_owned(),
            }),
            Err(_) => Err(format!(
                "{NO_REPLY} of {} s (is each line flushed?)",
                limit.as_secs_f64()
            )),
        }
    }

    async fn next_line(&mut self, request: &str) -> Option<Vec<u8>> {
        // If the process is gone, what it printed and how it ended say more than this error.
        let _ = self.stdin.as_mut()?.write_all(request.as_bytes()).await;
        loop {
            let mut line = Vec::new();
            let mut stdout = (&mut self.stdout).take(LARGEST_REPLY_BYTES as u64);
            stdout
                .read_until(b'\n', &mut line)
                .await
                .ok()
                .filter(|&length| length > 0)?;
            let line = line
                .strip_prefix("\u{feff}".as_bytes())
                .unwrap_or(&line)
                .trim_ascii();
            if !line.is_empty() {
                return Some(line.to_owned());
            }
        }
    }

    /// Closes its input and gives it a moment to exit by itself.
    pub async fn finish(mut self) {
        self.stdin = None;
        let _ = timeout(GRACE, self.child.wait()).await;
        self.kill().await;
    }

    /// Returns the end of its stderr, on one line.
    pub async fn kill(mut self) -> Option<String> {
        let _ = self.child.kill().await;
        if let Some(warden) = &mut self.warden {
            // Waiting closes its input.
            let _ = timeout(GRACE, warden.wait()).await;
        }
        let _ = timeout(GRACE, &mut self.listener).await;
        let tail = inert_line(&String::from_utf8_lossy(&lock(&self.tail)));
        let words: Vec<&str> = tail.split_whitespace().collect();
        (!words.is_empty()).then(|| words.join(" "))
    }
}
