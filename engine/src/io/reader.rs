//! Typed values out of TOML, with the line of whatever is wrong.

use std::ops::Range;

use siltwater_kernels::base::tunable::{Form, Tunable};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::base::error::{Error, Result, VELOCITIES, check_range};
use crate::base::order::sort_by_number;
use crate::base::{memory, tuning};

/// What a byte of text can grow to once it is parsed.
const PARSED_BYTES: usize = 60;

/// A value, with its key and its place in the text.
#[derive(Clone)]
pub(super) struct Entry<'a> {
    pub(super) key: &'a str,
    value: &'a DeValue<'a>,
    span: Range<usize>,
    text: &'a str,
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Parses `text`, which is a `kind` of file, and hands its top table to `read`.
pub(super) fn parse<T>(text: &str, kind: &str, read: impl FnOnce(Entry) -> Result<T>) -> Result<T> {
    memory::check(&format!("this {kind}'s text"), text.len() * PARSED_BYTES)?;
    let table = DeTable::parse(text).map_err(|error| {
        let line = line_at(text, error.span().unwrap_or_default().start);
        let quoted: String = text.lines().nth(line - 1).unwrap_or_default().trim().chars().take(60).collect();
        Error::new(format!("{} in {quoted:?}", error.message())).on_line(line)
    })?;
    read(Entry { key: kind, value: &DeValue::Table(table.into_inner()), span: 0..0, text })
}

impl<'a> Entry<'a> {
    /// Gives an error this entry's line.
    pub(super) fn place<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.on_line(line_at(self.text, self.span.start)))
    }

    pub(super) fn refuse<T>(&self, message: impl std::fmt::Display) -> Result<T> {
        self.place(Err(Error::new(message)))
    }

    fn expected<T>(&self, what: impl std::fmt::Display) -> Result<T> {
        let found: String = self
            .text
            .get(self.span.clone())
            .unwrap_or_default()
            .lines()
            .take(1)
            .flat_map(str::chars)
            .take(40)
            .collect();
        self.refuse(format!("`{}` must be {what}, not {found}", self.key))
    }

    fn child(&self, key: &'a str, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { key, value: value.get_ref(), span: value.span(), text: self.text }
    }

    /// The entries of a table, in the order of the text.
    pub(super) fn entries(&self) -> Result<Vec<Self>> {
        let DeValue::Table(table) = self.value else { return self.expected(format!("a table such as [{}]", self.key)) };
        let mut entries: Vec<Self> = table.iter().map(|(key, value)| self.child(key.get_ref(), value)).collect();
        sort_by_number(&mut entries, |entry| entry.span.start as i64);
        Ok(entries)
    }

    /// Refuses a table with any other key.
    pub(super) fn allow(&self, keys: &[&str]) -> Result<()> {
        match self.entries()?.into_iter().find(|entry| !keys.contains(&entry.key)) {
            Some(entry) => entry.place(Err(Error::unknown("key", entry.key, keys.iter().copied()))),
            None => Ok(()),
        }
    }

    pub(super) fn get(&self, key: &'a str) -> Option<Self> {
        Some(self.child(key, self.value.get(key)?))
    }

    pub(super) fn require(&self, key: &'a str) -> Result<Self> {
        self.get(key).map_or_else(|| self.refuse(format!("this {} needs `{key}`", self.key)), Ok)
    }

    /// Reads the entry under `key`, if there is one.
    pub(super) fn optional<T>(&self, key: &'a str, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(|entry| entry.place(read(&entry))).transpose()
    }

    pub(super) fn items(&self) -> Result<Vec<Self>> {
        let DeValue::Array(items) = self.value else { return self.expected("a list") };
        Ok(items.iter().map(|item| self.child(self.key, item)).collect())
    }

    /// Reads each `[[key]]` table. A single `[key]` counts as one.
    pub(super) fn each(&self, key: &'a str, mut read: impl FnMut(&Self) -> Result<()>) -> Result<()> {
        let Some(list) = self.get(key) else { return Ok(()) };
        let tables = if list.value.is_table() { vec![list] } else { list.items()? };
        tables.iter().try_for_each(|table| table.place(read(table)))
    }

    pub(super) fn text(&self) -> Result<&'a str> {
        self.value.as_str().map_or_else(|| self.expected("text in quotes"), Ok)
    }

    pub(super) fn switch(&self) -> Result<bool> {
        self.value.as_bool().map_or_else(|| self.expected("true or false"), Ok)
    }

    fn integer(&self) -> Option<i128> {
        self.value.as_integer().and_then(|whole| i128::from_str_radix(whole.as_str(), whole.radix()).ok())
    }

    fn real(&self) -> Result<f64> {
        let real = self
            .value
            .as_float()
            .and_then(|real| real.as_str().parse().ok())
            .or(self.integer().map(|whole| whole as f64));
        real.filter(|&real: &f64| (real as f32).is_finite()).map_or_else(|| self.expected("a finite number"), Ok)
    }

    pub(super) fn number(&self) -> Result<f32> {
        Ok(self.real()? as f32)
    }

    pub(super) fn within(&self, range: [f32; 2]) -> Result<f32> {
        self.place(check_range(self.key, &[self.number()?], range)).and(self.number())
    }

    pub(super) fn velocity(&self) -> Result<[f32; 2]> {
        self.place(check_range(self.key, &self.vector()?, VELOCITIES)).and(self.vector())
    }

    pub(super) fn whole(&self) -> Result<u64> {
        let real = self.real()?;
        let whole = self.integer().or((real.fract() == 0.0).then_some(real as i128));
        whole.and_then(|whole| whole.try_into().ok()).map_or_else(|| self.expected("a whole number, 0 or more"), Ok)
    }

    /// A list of numbers. `meaning` names them for the error.
    pub(super) fn numbers<const N: usize>(&self, meaning: &str) -> Result<[f32; N]> {
        let Some(items) = self.items().ok().filter(|items| items.len() == N) else { return self.expected(meaning) };
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(items) {
            *number = item.number()?;
        }
        Ok(numbers)
    }

    pub(super) fn vector(&self) -> Result<[f32; 2]> {
        self.numbers("[x, y]")
    }

    /// A list of whole numbers within a range.
    pub(super) fn wholes<const N: usize>(&self, meaning: &str, range: [u32; 2]) -> Result<[u32; N]> {
        let numbers = self.numbers::<N>(meaning)?;
        self.place(check_range(self.key, &numbers, range.map(|bound| bound as f32)))?;
        if numbers.iter().any(|number| number.fract() != 0.0) {
            return self.expected("whole numbers");
        }
        Ok(numbers.map(|number| number as u32))
    }

    /// One of some named values. Case is ignored.
    pub(super) fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim())).map(|&(_, value)| value);
        self.place(found.ok_or_else(|| Error::unknown(self.key, text, choices.iter().map(|&(name, _)| name))))
    }

    /// Sets the fields of `owner` from this table. The keys in `others` are left to the caller.
    pub(super) fn tune<T: Tunable>(&self, owner: &mut T, others: &[&'static str]) -> Result<()> {
        self.tune_without(owner, others, &[])
    }

    /// The same, for a table that may have `retired` keys. They are passed over, and never suggested.
    pub(super) fn tune_without<T: Tunable>(
        &self,
        owner: &mut T,
        others: &[&'static str],
        retired: &[&str],
    ) -> Result<()> {
        for entry in
            self.entries()?.iter().filter(|entry| !others.contains(&entry.key) && !retired.contains(&entry.key))
        {
            let field = entry.place(tuning::field::<T>(entry.key, others))?;
            let value = if field.form == Form::Switch { entry.switch()?.into() } else { entry.real()? };
            entry.place(tuning::set(owner, field, value))?;
        }
        Ok(())
    }
}
