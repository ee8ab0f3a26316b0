//! DSH's writer lock: a `<file>.lock` that is created exclusively and holds its writer's process id.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, process, thread};

use sha2::{Digest, Sha256};

use crate::cli::Error;

/// As long as DSH's own writers wait.
const PATIENCE: Duration = Duration::from_secs(2);

/// Released when dropped.
pub struct Lock(PathBuf);

impl Lock {
    pub fn take(file: &str) -> Result<Self, Error> {
        let (path, start) = (PathBuf::from(format!("{file}.lock")), Instant::now());
        loop {
            match Self::create(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                other => {
                    return other.map_err(|error| Error::Message(format!("cannot lock `{file}`: {error}")));
                }
            }
            if start.elapsed() > PATIENCE {
                return Err(Error::Message(format!(
                    "DSH holds the lock `{}`, so nothing was written; try again or, if no DSH is running, delete it",
                    path.display()
                )));
            }
            if clear_if_abandoned(&path).is_none() {
                thread::sleep(Duration::from_millis(20));
            }
        }
    }

    fn create(path: &Path) -> io::Result<Self> {
        let mut file = fs::File::create_new(path)?;
        let lock = Self(path.into());
        writeln!(file, "{}", process::id()).map(|()| lock)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}

/// Removes a lock whose holder has exited, under the claim file by which DSH's writers take turns at that.
fn clear_if_abandoned(path: &Path) -> Option<()> {
    let abandoned = || {
        let record = fs::read_to_string(path).ok()?;
        has_exited(record.strip_suffix('\n')?.parse().ok().filter(|id| *id > 0)?).then_some(record)
    };
    let record = abandoned()?;
    let hash = u64::from_be_bytes(*Sha256::digest(&record).first_chunk()?);
    let claim = format!("{}.takeover-{hash:016x}", path.display());
    let _claim = Lock::create(Path::new(&claim)).ok()?;
    abandoned().filter(|again| *again == record).and_then(|_| fs::remove_file(path).ok())
}

#[cfg(unix)]
fn has_exited(id: i32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    Pid::from_raw(id).is_some_and(|id| test_kill_process(id) == Err(rustix::io::Errno::SRCH))
}

/// Where we cannot tell, the lock stands.
#[cfg(not(unix))]
fn has_exited(_: i32) -> bool {
    false
}
