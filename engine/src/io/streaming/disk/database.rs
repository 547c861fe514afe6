//! Chunks and a saved world in an SQLite database.
//!
//! SQLite checks the structure of its pages, and not their content. So the world has a checksum here, and its map has one
//! for each chunk.

use std::cell::Cell;
use std::io;
use std::path::Path;

use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension};
use xxhash_rust::xxh3::xxh3_64;

use super::{damaged, lock};
use crate::base::memory;

pub(super) const MAGIC: &[u8] = b"SQLite format 3\0";
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"SILT");
/// The first format of maps that has these tables.
const LAYOUT: i32 = 5;

/// A chunk's place is its column in the high half, and its row in the low. The world is always there, so that its loss
/// shows, and its bytes are null until the first save.
const TABLES: [&str; 2] = [
    "CREATE TABLE chunks (place INTEGER PRIMARY KEY, bytes BLOB NOT NULL)",
    "CREATE TABLE world (id INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, bytes BLOB)",
];

const WORLD_LENGTH: &str = "SELECT length(bytes) FROM world";

/// Most chunks take up to a few kilobytes, and would leave much of larger pages empty. Pages that a save frees go back
/// to the system.
const NEW_FILE: &str = "PRAGMA page_size = 1024; PRAGMA auto_vacuum = FULL";
/// What is replaced is overwritten, so that no flipped bit can bring it back.
const EACH_USE: &str = "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; PRAGMA secure_delete = FAST";

/// SQLite does not join pages whose chunks have shrunk. A file is rebuilt once it is so many times as long as its content,
/// and longer than the second figure.
const MOST_WASTE: f64 = 1.9;
const SHORT_FILE: i64 = 32 << 10;

pub(super) struct Database {
    connection: Connection,
    /// The bytes of its chunks, if they have been counted.
    chunk_bytes: Cell<Option<i64>>,
    /// The length of its file over that of its content, from which it is worth rebuilding.
    most_waste: Cell<f64>,
}

fn failure(error: rusqlite::Error) -> io::Error {
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy) => lock::in_use(),
        // Our statements fit our tables, so a plain error or a value of another type is damage too.
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) | None => damaged(error),
        Some(ErrorCode::ReadOnly) => io::Error::other(format!(
            "{error}; a save that was cut short is undone by opening the map where it and its folder may be written"
        )),
        Some(_) => io::Error::other(error),
    }
}

fn place([column, row]: [i32; 2]) -> i64 {
    i64::from(column) << 32 | i64::from(row.cast_unsigned())
}

fn checksum(world: Option<&[u8]>) -> i64 {
    xxh3_64(world.unwrap_or(b"no save")).cast_signed()
}

/// Refuses a path for which the journal could not be made. SQLite takes 512 bytes, and file systems 255 for a name.
pub(super) fn check_path(path: &Path) -> io::Result<()> {
    let name = path.file_name().unwrap_or_default();
    if cfg!(unix) && (path.as_os_str().len() > 500 || name.len() > 247) {
        return Err(io::Error::other("a map's whole path may have 500 bytes, and its file's name 247"));
    }
    Ok(())
}

/// The journal of a save that was cut short would be played back into any later file of that name.
pub(super) fn remove_journal_of(path: &Path) -> io::Result<()> {
    let mut journal = path.as_os_str().to_owned();
    journal.push("-journal");
    std::fs::remove_file(journal)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

impl Database {
    fn new(connection: Connection) -> Self {
        Self { connection, chunk_bytes: Cell::new(None), most_waste: Cell::new(MOST_WASTE) }
    }

    fn connect(path: &Path, is_writable: bool) -> rusqlite::Result<Connection> {
        let access = if is_writable { OpenFlags::SQLITE_OPEN_READ_WRITE } else { OpenFlags::SQLITE_OPEN_READ_ONLY };
        let flags = access | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        if lock::IS_OURS {
            return Connection::open_with_flags_and_vfs(path, flags, "unix-none");
        }
        let connection = Connection::open_with_flags(path, flags)?;
        connection.busy_timeout(std::time::Duration::ZERO)?;
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_size_limit = 0")?;
        if is_writable {
            connection.execute_batch("BEGIN EXCLUSIVE; COMMIT")?;
        }
        Ok(connection)
    }

    /// Makes a map with no save of an empty file.
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        let database = Self::new(Self::connect(path, true).map_err(failure)?);
        let marks = format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {LAYOUT}");
        database.execute(&[NEW_FILE, EACH_USE, "BEGIN", &marks, TABLES[0], TABLES[1]].join(";"))?;
        database.put_world(None)?;
        database.commit()?;
        Ok(database)
    }

    /// Opens a map, and checks all of its structure: a save into a damaged one could spread the damage.
    pub(super) fn open(path: &Path, is_writable: bool) -> io::Result<Self> {
        let database = Self::new(Self::connect(path, is_writable).map_err(failure)?);
        database.execute(EACH_USE)?;
        if database.column::<i32>("PRAGMA application_id")? != [APPLICATION_ID] {
            return Err(io::Error::other("the file is damaged, or is not a Siltwater map"));
        }
        if database.column::<i32>("PRAGMA user_version")? != [LAYOUT] {
            return Err(io::Error::other("the file is damaged, or is a map of a later release"));
        }
        if database.column::<String>("SELECT sql FROM sqlite_schema")? != TABLES {
            return Err(damaged("its tables are not those of a map"));
        }
        match database.column::<String>("PRAGMA quick_check(1)")?.concat() {
            verdict if verdict == "ok" => Ok(database),
            verdict => Err(damaged(verdict.lines().last().unwrap_or_default())),
        }
    }

    fn execute(&self, statements: &str) -> io::Result<()> {
        self.connection.execute_batch(statements).map_err(failure)
    }

    fn column<T: rusqlite::types::FromSql>(&self, query: &str) -> io::Result<Vec<T>> {
        let mut statement = self.connection.prepare(query).map_err(failure)?;
        statement.query_map([], |row| row.get(0)).and_then(Iterator::collect).map_err(failure)
    }

    pub(super) fn begin(&self) -> io::Result<()> {
        self.execute("BEGIN IMMEDIATE")
    }

    pub(super) fn commit(&self) -> io::Result<()> {
        self.execute("COMMIT")
    }

    /// Drops what has been put since `begin`, unless an error has done so already.
    pub(super) fn roll_back(&self) {
        _ = self.execute("ROLLBACK");
        self.chunk_bytes.set(None);
    }

    fn number(&self, query: &str) -> io::Result<i64> {
        Ok(self.column::<Option<i64>>(query)?.into_iter().flatten().sum())
    }

    /// The length of its file over that of its content, unless the file is short.
    fn waste(&self) -> io::Result<f64> {
        let chunks = self.chunk_bytes.get().map_or_else(|| self.number("SELECT sum(length(bytes)) FROM chunks"), Ok)?;
        self.chunk_bytes.set(Some(chunks));
        let content = chunks + self.number(WORLD_LENGTH)?;
        let length = self.number("PRAGMA page_count")? * self.number("PRAGMA page_size")?;
        Ok(if length > SHORT_FILE { length as f64 / content.max(1) as f64 } else { 1.0 })
    }

    /// Rebuilds the file, whole or not at all, if too much of it is empty.
    pub(super) fn compact(&self) -> io::Result<()> {
        if self.waste()? > self.most_waste.get() {
            self.execute("VACUUM")?;
            // Chunks of a few bytes cannot be packed so tightly, and must not make each save try.
            self.most_waste.set(MOST_WASTE.max(1.1 * self.waste()?));
        }
        Ok(())
    }

    /// A read that fails can end the transaction, and what followed would then be saved by itself.
    fn check_in_save(&self) -> io::Result<()> {
        if self.connection.is_autocommit() {
            return Err(io::Error::other("an error has broken the save off"));
        }
        Ok(())
    }

    /// Those that it has, in the order of their pages.
    pub(super) fn chunks(&self) -> io::Result<Vec<[i32; 2]>> {
        let places = self.column::<i64>("SELECT place FROM chunks ORDER BY place")?;
        Ok(places.into_iter().map(|place| [(place >> 32) as i32, place as i32]).collect())
    }

    pub(super) fn get(&self, chunk: [i32; 2]) -> io::Result<Option<Vec<u8>>> {
        let mut select = self.connection.prepare_cached("SELECT bytes FROM chunks WHERE place = ?").map_err(failure)?;
        select.query_row([place(chunk)], |row| row.get(0)).optional().map_err(failure)
    }

    pub(super) fn put(&self, chunk: [i32; 2], bytes: &[u8]) -> io::Result<()> {
        self.check_in_save()?;
        if let Some(total) = self.chunk_bytes.get() {
            let replaced = self.get(chunk)?.map_or(0, |old| old.len());
            self.chunk_bytes.set(Some(total - replaced as i64 + bytes.len() as i64));
        }
        let mut insert = self.connection.prepare_cached("REPLACE INTO chunks VALUES (?, ?)").map_err(failure)?;
        insert.execute((place(chunk), bytes)).map(drop).map_err(failure)
    }

    /// That of the last save, if there has been one.
    pub(super) fn world(&self) -> io::Result<Option<Vec<u8>>> {
        memory::check("its world", 2 * self.number(WORLD_LENGTH)? as usize).map_err(io::Error::other)?;
        let read = |row: &rusqlite::Row| Ok((row.get::<_, i64>(0)?, row.get::<_, Option<Vec<u8>>>(1)?));
        let row = self.connection.query_row("SELECT checksum, bytes FROM world WHERE id = 0", [], read);
        match row.map_err(failure)? {
            (expected, world) if checksum(world.as_deref()) == expected => Ok(world),
            _ => Err(damaged("its world has the wrong checksum")),
        }
    }

    pub(super) fn put_world(&self, world: Option<&[u8]>) -> io::Result<()> {
        self.check_in_save()?;
        self.connection
            .execute("REPLACE INTO world VALUES (0, ?, ?)", (checksum(world), world))
            .map(drop)
            .map_err(failure)
    }
}
