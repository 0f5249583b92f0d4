//! Files, folders and paths.

use std::path::{MAIN_SEPARATOR, Path, is_separator};

/// The exception that .NET throws for this failure at `path`.
pub fn io_error(error: &std::io::Error, path: &str) -> Exception {
    use std::io::ErrorKind;
    let path = full_path(path);
    let has_folder = Path::new(&path).parent().is_some_and(Path::is_dir);
    match error.kind() {
        ErrorKind::NotFound if has_folder => Exception::new(
            &FILE_NOT_FOUND_EXCEPTION,
            format!("Could not find file '{path}'."),
        ),
        ErrorKind::NotFound | ErrorKind::NotADirectory => missing_directory(&path),
        ErrorKind::PermissionDenied | ErrorKind::IsADirectory => Exception::new(
            &UNAUTHORIZED_ACCESS_EXCEPTION,
            format!("Access to the path '{path}' is denied."),
        ),
        ErrorKind::AlreadyExists => {
            Exception::new(&IO_EXCEPTION, format!("The file '{path}' already exists."))
        }
        _ => Exception::new(&IO_EXCEPTION, format!("{error} : '{path}'")),
    }
}

/// `io_error` where `path` is a folder.
pub fn directory_error(error: &std::io::Error, path: &str) -> Exception {
    match error.kind() {
        std::io::ErrorKind::NotFound => missing_directory(&full_path(path)),
        _ => io_error(error, path),
    }
}

fn missing_directory(path: &str) -> Exception {
    Exception::new(
        &DIRECTORY_NOT_FOUND_EXCEPTION,
        format!("Could not find a part of the path '{path}'."),
    )
}

/// Reads UTF-8, or what a byte order mark says, and replaces invalid bytes.
pub fn read_text(path: &str) -> std::io::Result<String> {
    read_encoded(path, Encoding::Utf8)
}

pub fn read_encoded(path: &str, encoding: Encoding) -> std::io::Result<String> {
    Ok(encoding.decode_file(&std::fs::read(path)?))
}

pub fn read_lines(path: &str) -> std::io::Result<Vec<String>> {
    Ok(text_lines(&read_text(path)?))
}

/// Lines end with LF, CR or both.
pub fn text_lines(text: &str) -> Vec<String> {
    text.replace("\r\n", "\n")
        .split_terminator(['\n', '\r'])
        .map(String::from)
        .collect()
}

/// Joins lines, with an ending after each.
pub fn ended_lines(lines: impl Iterator<Item = String>) -> String {
    lines.map(|line| line + "\n").collect()
}

pub fn write_encoded(path: &str, text: &str, encoding: Encoding) -> std::io::Result<()> {
    std::fs::write(path, [encoding.preamble(), &encoding.encode(text)].concat())
}

pub fn append_text(path: &str, text: &str) -> std::io::Result<()> {
    let mut file = std::fs::File::options()
        .append(true)
        .create(true)
        .open(path)?;
    std::io::Write::write_all(&mut file, text.as_bytes())
}

/// It is no error if the file is missing.
pub fn delete_file(path: &str) -> std::io::Result<()> {
    if Path::new(path).is_symlink() || Path::new(path).exists() {
        std::fs::remove_file(path)
    } else {
        Ok(())
    }
}

pub fn copy_file(from: &str, to: &str, overwrite: bool) -> Result<(), Exception> {
    check_transfer(from, to, overwrite)?;
    // Copying a file onto itself would empty it.
    if std::fs::canonicalize(from).ok() == std::fs::canonicalize(to).ok() {
        return Err(io_error(&std::io::ErrorKind::ResourceBusy.into(), to));
    }
    std::fs::copy(from, to)
        .map(drop)
        .map_err(|error| io_error(&error, to))
}

pub fn move_file(from: &str, to: &str, overwrite: bool) -> Result<(), Exception> {
    check_transfer(from, to, overwrite)?;
    let moved = match std::fs::rename(from, to) {
        Err(error) if error.kind() == std::io::ErrorKind::CrossesDevices => {
            std::fs::copy(from, to).and_then(|_| std::fs::remove_file(from))
        }
        renamed => renamed,
    };
    moved.map_err(|error| io_error(&error, to))
}

fn check_transfer(from: &str, to: &str, overwrite: bool) -> Result<(), Exception> {
    std::fs::metadata(from).map_err(|error| io_error(&error, from))?;
    if !overwrite && Path::new(to).exists() {
        return Err(io_error(&std::io::ErrorKind::AlreadyExists.into(), to));
    }
    Ok(())
}

pub fn delete_directory(path: &str, recursive: bool) -> std::io::Result<()> {
    if recursive {
        std::fs::remove_dir_all(path)
    } else {
        std::fs::remove_dir(path)
    }
}

/// The entries of `folder` that are `wanted` and whose names match `pattern`, shallowest first.
pub fn list_directory(
    folder: &str,
    pattern: &str,
    recursive: bool,
    wanted: fn(&Path) -> bool,
) -> std::io::Result<Vec<String>> {
    let pattern: Vec<_> = if matches!(pattern, "" | "*.*") {
        "*"
    } else {
        pattern
    }
    .chars()
    .collect();
    let mut found = Vec::new();
    let mut pending = std::collections::VecDeque::from([std::path::PathBuf::from(folder)]);
    while let Some(folder) = pending.pop_front() {
        for entry in std::fs::read_dir(folder)? {
            let entry = entry?;
            let name: Vec<_> = entry.file_name().to_string_lossy().chars().collect();
            if wanted(&entry.path()) && matches_wildcards(&name, &pattern) {
                found.push(entry.path().display().to_string());
            }
            if recursive && entry.path().is_dir() {
                pending.push_back(entry.path());
            }
        }
    }
    Ok(found)
}

fn matches_wildcards(name: &[char], pattern: &[char]) -> bool {
    let is_same =
        |a: &char, b: &char| a == b || (!cfg!(target_os = "linux") && a.eq_ignore_ascii_case(b));
    match (name, pattern) {
        (_, ['*', rest @ ..]) => (0..=name.len()).any(|i| matches_wildcards(&name[i..], rest)),
        ([c, name @ ..], [wanted, rest @ ..]) => {
            (*wanted == '?' || is_same(c, wanted)) && matches_wildcards(name, rest)
        }
        _ => name.is_empty() && pattern.is_empty(),
    }
}

/// Joins paths. One that is rooted replaces those before it.
pub fn combine_paths(parts: &[impl AsRef<str>]) -> String {
    let parts = parts
        .iter()
        .map(AsRef::as_ref)
        .filter(|part| !part.is_empty());
    parts.collect::<std::path::PathBuf>().display().to_string()
}

/// Joins paths, whether or not they are rooted.
pub fn join_paths(parts: &[impl AsRef<str>]) -> String {
    let mut path = String::new();
    for part in parts
        .iter()
        .map(AsRef::as_ref)
        .filter(|part| !part.is_empty())
    {
        if !path.is_empty() && !path.ends_with(is_separator) && !part.starts_with(is_separator) {
            path.push(MAIN_SEPARATOR);
        }
        path += part;
    }
    path
}

/// What follows the last separator.
pub fn file_name(path: &str) -> &str {
    path.rsplit(is_separator).next().unwrap_or(path)
}

pub fn file_stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The extension with its dot, or nothing.
pub fn file_extension(path: &str) -> &str {
    let extension = &file_name(path)[file_stem(path).len()..];
    if extension == "." { "" } else { extension }
}

pub fn change_extension(path: &str, extension: Option<&str>) -> String {
    let bare = &path[..path.len() - file_name(path).len() + file_stem(path).len()];
    match extension {
        Some(extension) if !path.is_empty() => format!(
            "{bare}.{}",
            extension.strip_prefix('.').unwrap_or(extension)
        ),
        _ => bare.to_string(),
    }
}

/// What precedes the last separator; `None` for a root or an empty path.
pub fn directory_name(path: &str) -> Option<&str> {
    Path::new(path).parent()?;
    let folder = &path[..path.len() - file_name(path).len()];
    let is_root = Path::new(folder).parent().is_none();
    Some(if is_root {
        folder
    } else {
        folder.trim_end_matches(is_separator)
    })
}

/// The absolute path, with `.` and `..` resolved without looking at the disk.
pub fn full_path(path: &str) -> String {
    let mut full = std::path::PathBuf::new();
    for part in std::env::current_dir()
        .unwrap_or_default()
        .join(path)
        .components()
    {
        match part {
            std::path::Component::ParentDir => _ = full.pop(),
            _ => full.push(part),
        }
    }
    if path.ends_with(is_separator) {
        full.push("");
    }
    full.display().to_string()
}

/// The way from the folder `base` to `path`.
pub fn relative_path(base: &str, path: &str) -> String {
    let (base, path) = (full_path(base), full_path(path));
    let (from, to) = (Path::new(&base).iter(), Path::new(&path).iter());
    let shared = from
        .clone()
        .zip(to.clone())
        .take_while(|(a, b)| a == b)
        .count();
    let mut way: std::path::PathBuf = from
        .skip(shared)
        .map(|_| "..".as_ref())
        .chain(to.clone().skip(shared))
        .collect();
    if path.ends_with(is_separator) && to.count() > shared {
        way.push("");
    }
    if way.as_os_str().is_empty() {
        ".".to_string()
    } else {
        way.display().to_string()
    }
}

/// The folder for temporary files, with a final separator.
pub fn temp_path() -> String {
    std::env::temp_dir().join("").display().to_string()
}

pub fn random_file_name() -> String {
    let bits = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
    format!("{:08x}.{:03x}", bits >> 32, bits & 0xFFF)
}

/// Creates an empty temporary file, and gives its path.
pub fn create_temp_file() -> std::io::Result<String> {
    let path = format!("{}tmp{}.tmp", temp_path(), file_stem(&random_file_name()));
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(&path)?;
    Ok(path)
}
