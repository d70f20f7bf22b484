use std::path::{Component, Path, PathBuf};

/// Removes `.` and `..` without asking the file system.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// `Path::starts_with`. Comparing bytes settles the usual case, and is many times quicker than comparing components.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    let rest = path.as_os_str().as_encoded_bytes().strip_prefix(folder.as_os_str().as_encoded_bytes());
    rest.is_some_and(|it| it.starts_with(b"/")) || path.starts_with(folder)
}

/// How many parts two paths start with alike.
pub fn shared_depth(left: &Path, right: &Path) -> usize {
    left.components().zip(right.components()).take_while(|(left, right)| left == right).count()
}

/// `path` as seen from the folder `base`, with `/` on every platform. Both are absolute.
pub fn relative(path: &Path, base: &Path) -> String {
    // The usual case, without taking both paths apart.
    let below = path.to_str().zip(base.to_str()).and_then(|(path, base)| path.strip_prefix(base)?.strip_prefix('/'));
    if let Some(below) = below.filter(|it| cfg!(unix) && it.split('/').all(|part| !matches!(part, "" | "."))) {
        return below.to_owned();
    }
    let shared = shared_depth(path, base);
    let up = base.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}
