//! The file that takes the output of `initdb` and the server. It holds the current run only, so
//! an error never quotes an old failure; the run before is kept beside it.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use fs_err::os::unix::fs::OpenOptionsExt;

const QUOTED_LINES: usize = 15;

#[derive(Debug)]
pub struct Log {
    path: PathBuf,
    file: File,
}

impl Log {
    /// Starts a new log at `path`, and renames the last one to end in `.old`.
    pub fn rotate(path: PathBuf) -> io::Result<Self> {
        if path.exists() {
            fs_err::rename(&path, path.with_added_extension("old"))?;
        }
        let file = fs_err::OpenOptions::new()
            .append(true)
            .create_new(true)
            // The server logs failed statements, which can hold users' data.
            .mode(0o600)
            .open(&path)?
            .into();
        Ok(Self { path, file })
    }

    /// A descriptor for a child to write to.
    pub fn writer(&self) -> io::Result<File> {
        self.file.try_clone()
    }

    /// The log's path and last lines, for an error message.
    pub fn quote(&self) -> String {
        match fs_err::read(&self.path) {
            Ok(bytes) => {
                let lines = last_lines(&String::from_utf8_lossy(&bytes), QUOTED_LINES);
                format!("{} ends with:\n{lines}", self.path.display())
            }
            Err(error) => error.to_string(),
        }
    }
}

fn last_lines(text: &str, count: usize) -> String {
    let lines: Vec<_> = text.lines().filter(|line| !line.is_empty()).collect();
    lines[lines.len().saturating_sub(count)..].join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_the_last_lines_that_say_something() {
        assert_eq!(last_lines("one\ntwo\n\nthree\n", 2), "two\nthree");
        assert_eq!(last_lines("one\n", 2), "one");
        assert_eq!(last_lines("", 2), "");
    }
}
