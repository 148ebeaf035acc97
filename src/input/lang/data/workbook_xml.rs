//! What calamine does not tell about a zipped workbook: how large it is once unpacked, whether its
//! formulas wait to be calculated, and which cells of an ods file are merged or have failed.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;

use crate::base::error::{Error, Result};
use crate::base::limits::{Limit, Limits};

type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

#[derive(Default)]
pub struct Extras {
    /// A library that writes formulas saves 0 as their result, and asks the spreadsheet to
    /// calculate them on loading.
    pub awaits_calculation: bool,
    /// The cells that each array formula fills. Only the first of them holds the formula.
    pub array_formulas: Vec<Dimensions>,
    /// By the name of their sheet, in an ods file.
    pub merged: FxHashMap<String, Vec<Dimensions>>,
    pub failed: FxHashMap<String, Vec<Dimensions>>,
}

pub fn read(bytes: &[u8], limits: &Limits) -> Result<Extras> {
    let mut extras = Extras::default();
    // An xls file is no archive.
    let Ok(mut archive) = Archive::new(Cursor::new(bytes)) else { return Ok(extras) };
    check_unpacked_size(&mut archive, limits)?;
    for_each_tag(&mut archive, "xl/workbook.xml", |tag| {
        let is =
            |name, values: [&str; 2]| attribute(tag, name).is_some_and(|it| values.contains(&&*it));
        extras.awaits_calculation |=
            is("fullCalcOnLoad", ["1", "true"]) || is("calcOnSave", ["0", "false"]);
    });
    let is_a_sheet =
        |name: &String| extras.awaits_calculation && name.starts_with("xl/worksheets/");
    let names = (0..archive.len())
        .filter_map(|index| Some(archive.by_index_raw(index).ok()?.name().ok()?.into_owned()));
    for name in names.filter(is_a_sheet).collect::<Vec<_>>() {
        for_each_tag(&mut archive, &name, |tag| {
            if attribute(tag, "t").as_deref() == Some("array") {
                extras.array_formulas.extend(attribute(tag, "ref").and_then(|cells| range(&cells)));
            }
        });
    }
    let mut walk = OdsWalk::default();
    for_each_tag(&mut archive, "content.xml", |tag| walk.step(tag, &mut extras));
    Ok(extras)
}

/// The sizes that an archive states may be false, so each file is unpacked.
fn check_unpacked_size(archive: &mut Archive, limits: &Limits) -> Result<()> {
    let most = limits.get(Limit::Bytes).saturating_add(1);
    let mut size = 0;
    for index in 0..archive.len() {
        let Ok(file) = archive.by_index(index) else { continue };
        let unpacked = io::copy(&mut file.take(most - size), &mut io::sink());
        size += unpacked
            .map_err(|error| Error::invalid(format!("cannot unpack the workbook: {error}")))?;
        limits.check(Limit::Bytes, size)?;
    }
    Ok(())
}

/// A fault in the XML ends the walk, and is left for calamine to report.
fn for_each_tag(archive: &mut Archive, name: &str, visit: impl FnMut(&BytesStart)) {
    if let Ok(file) = archive.by_name(name) {
        visit_tags(BufReader::new(file), visit);
    }
}

fn visit_tags(text: impl BufRead, mut visit: impl FnMut(&BytesStart)) {
    let mut reader = quick_xml::Reader::from_reader(text);
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag) | Event::Empty(tag)) => visit(&tag),
            Ok(Event::Eof) | Err(_) => return,
            Ok(_) => {}
        }
        buffer.clear();
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let value = tag.try_get_attribute(name).ok()??.value;
    Some(quick_xml::escape::unescape(&value).ok()?.into_owned())
}

/// `B2:C4`
fn range(cells: &str) -> Option<Dimensions> {
    let position = |cell: &str| {
        let (letters, digits) = cell.split_at(cell.find(|c: char| c.is_ascii_digit())?);
        let add_letter = |column: u32, letter: u8| {
            column.checked_mul(26)?.checked_add(letter.checked_sub(b'A' - 1)?.into())
        };
        let column = letters.bytes().try_fold(0, add_letter)?;
        Some((digits.parse::<u32>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
    };
    let (first, last) = cells.split_once(':')?;
    Some(Dimensions { start: position(first)?, end: position(last)? })
}

/// An ods file gives no cell its address, so the rows and cells are counted.
#[derive(Default)]
struct OdsWalk {
    sheet: String,
    first_row: u32,
    /// A row or a cell may stand for several equal ones.
    rows: u32,
    column: u32,
}

impl OdsWalk {
    fn step(&mut self, tag: &BytesStart, extras: &mut Extras) {
        let count =
            |name| attribute(tag, name).and_then(|it| it.parse().ok()).unwrap_or(1u32).max(1);
        match tag.name().as_ref() {
            "table:table" => {
                *self = Self {
                    sheet: attribute(tag, "table:name").unwrap_or_default(),
                    ..Self::default()
                };
            }
            "table:table-row" => {
                self.first_row = self.first_row.saturating_add(self.rows);
                self.rows = count("table:number-rows-repeated");
                self.column = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let repeats = count("table:number-columns-repeated");
                let rows = count("table:number-rows-spanned");
                let columns = count("table:number-columns-spanned");
                if rows > 1 || columns > 1 {
                    let merged = self.cells(rows.max(self.rows), columns);
                    extras.merged.entry(self.sheet.clone()).or_default().push(merged);
                }
                let types = ["calcext:value-type", "office:value-type"];
                if types.iter().any(|name| attribute(tag, name).as_deref() == Some("error")) {
                    let failed = self.cells(self.rows.max(1), repeats);
                    extras.failed.entry(self.sheet.clone()).or_default().push(failed);
                }
                self.column = self.column.saturating_add(repeats);
            }
            _ => {}
        }
    }

    fn cells(&self, rows: u32, columns: u32) -> Dimensions {
        let end =
            (self.first_row.saturating_add(rows - 1), self.column.saturating_add(columns - 1));
        Dimensions { start: (self.first_row, self.column), end }
    }
}
