//! Files that only their owner may read: logs and session state. They are never reached through a link, so a
//! repository cannot aim them at another file, and a FIFO in their place cannot hang a hook.

use std::fs::{self, File, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail, ensure};

const LOCK_PATIENCE: Duration = Duration::from_secs(1);
const KEPT_FOR: Duration = Duration::from_hours(7 * 24);

/// Makes the folder that holds `file`, and refuses anything but a regular file in real folders.
fn prepare(file: &Path) -> Result<()> {
    // Past a limit on file sizes a write must fail, rather than kill the hook before it has answered.
    #[cfg(unix)]
    {
        static CAUGHT: std::sync::Once = std::sync::Once::new();
        CAUGHT.call_once(|| {
            _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())
        });
    }
    if let Ok(found) = file.symlink_metadata() {
        ensure!(found.is_file(), "{} is not a regular file", file.display());
    }
    let dir = file.parent().context("a file needs a folder")?;
    let mut missing = false;
    for folder in dir.ancestors().take(2) {
        match folder.symlink_metadata() {
            Ok(found) => ensure!(found.is_dir(), "{} is not a real folder", folder.display()),
            Err(_) => missing = true,
        }
    }
    if missing {
        fs::create_dir_all(dir)?;
        #[cfg(unix)]
        fs::set_permissions(dir, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        // The folder outlives the branch whose .gitignore names it.
        fs::write(dir.join(".gitignore"), "*\n")?;
    }
    Ok(())
}

/// For reading and appending.
pub fn open(file: &Path) -> Result<File> {
    prepare(file)?;
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
        .read(true)
        .append(true)
        .create(true)
        .open(file)
        .with_context(|| format!("cannot open {}", file.display()))
}

pub fn read(file: &Path) -> Option<String> {
    file.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    Some(super::text::decode(&fs::read(file).ok()?).into_owned())
}

/// Replaces the file in one step.
pub fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    prepare(file)?;
    let mut staged = tempfile::NamedTempFile::new_in(file.with_file_name(""))?;
    staged.write_all(bytes)?;
    staged
        .persist(file)
        .with_context(|| format!("cannot write {}", file.display()))?;
    Ok(())
}

/// Held until the result is dropped. Gives up after a second rather than hold up a hook.
pub fn lock(file: &Path) -> Result<File> {
    let (handle, start) = (open(file)?, Instant::now());
    while handle.try_lock().is_err() {
        if start.elapsed() > LOCK_PATIENCE {
            bail!("{} is locked", file.display());
        }
        std::thread::sleep(Duration::from_micros(300));
    }
    Ok(handle)
}

/// Deletes the files in `dir` with one of these endings that nothing has written to for a week.
pub fn expire(dir: &Path, endings: &[&str]) {
    expire_after(dir, endings, KEPT_FOR);
}

pub fn expire_after(dir: &Path, endings: &[&str], kept_for: Duration) {
    let is_old = |time: SystemTime| time.elapsed().is_ok_and(|age| age > kept_for);
    if dir.ancestors().take(2).any(Path::is_symlink) {
        return;
    }
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        let expires = endings
            .iter()
            .any(|ending| entry.file_name().to_string_lossy().ends_with(ending));
        if expires
            && entry
                .metadata()
                .and_then(|metadata| metadata.modified())
                .is_ok_and(is_old)
        {
            // Another hook may be tidying at the same moment.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Succeeds when the file is already gone.
pub fn remove(file: &Path) -> Result<()> {
    match fs::remove_file(file) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => {
            Err(cause).with_context(|| format!("cannot remove {}", file.display()))
        }
        _ => Ok(()),
    }
}

/// One of chock's own files in a repository, or nothing when it is not there. A clone decides what lies at that path,
/// so a link out of the repository, a device and a huge file are all refused.
pub fn read_own(root: &Path, path: &str) -> Result<Option<Vec<u8>>> {
    const MAX_BYTES: u64 = 64 << 20;
    let location = root.join(path);
    let found = match location.metadata() {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        found => found.with_context(|| format!("cannot read {path}"))?,
    };
    let has_link = location
        .ancestors()
        .take_while(|part| *part != root)
        .any(Path::is_symlink);
    let stays_inside =
        || super::paths::resolve_links(&location).starts_with(super::paths::resolve_links(root));
    // In the home folder a link is the person's own, as with a repository of dotfiles.
    ensure!(
        !has_link || stays_inside() || super::paths::is_home(root),
        "{path} leads out of the repository through a symbolic link; make it a real file"
    );
    ensure!(
        found.is_file() && found.len() <= MAX_BYTES,
        "{path} is not a regular file of at most {} MiB",
        MAX_BYTES >> 20
    );
    fs::read(&location)
        .map(Some)
        .with_context(|| format!("cannot read {path}"))
}
