//! Workbooks whose cells mean more than they hold: merged ones, failed ones, and formulas.

use std::io::Write;

use rust_xlsxwriter::Workbook;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{Folder, Ran};

const MODEL: &str =
    "model m; set item; parameter worth{item}; Write('all: %d', sum{item} worth); end";

fn solve(name: &str, workbook: &[u8], flags: &str) -> Ran {
    let folder = Folder::new();
    folder.write("m.lpl", MODEL).write(name, workbook);
    folder.run(&format!("solve m.lpl --data {name} {flags}"))
}

/// An ods file with the items a and b, and these cells beside them.
fn ods(values: [&str; 2]) -> Vec<u8> {
    let text = |text: &str| {
        let content = format!("<text:p>{text}</text:p>");
        format!(r#"<table:table-cell office:value-type="string">{content}</table:table-cell>"#)
    };
    let rows = [text("item") + &text("worth"), text("a") + values[0], text("b") + values[1]];
    let rows = rows.map(|cells| format!("<table:table-row>{cells}</table:table-row>")).concat();
    let content = format!(r#"<table:table table:name="S">{rows}</table:table>"#);
    let mut archive = ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ] {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn number_cell(value: u32, attributes: &str) -> String {
    let number = format!(r#"office:value-type="float" office:value="{value}""#);
    format!("<table:table-cell {number} {attributes}><text:p>{value}</text:p></table:table-cell>")
}

/// An xlsx file with the items a and b, whose worth is still to be filled in.
fn xlsx() -> Workbook {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_column(0, 0, ["item", "a", "b"]).unwrap().write(0, 1, "worth").unwrap();
    workbook
}

#[test]
fn a_merged_ods_cell_counts_in_each_of_its_rows() {
    let merged = number_cell(4, r#"table:number-rows-spanned="2""#);
    let ran = solve("d.ods", &ods([&merged, "<table:covered-table-cell/>"]), "");
    assert!(ran.stdout.contains("all: 8"), "{}", ran.said());
}

#[test]
fn a_failed_ods_cell_is_not_0() {
    let failed = number_cell(0, r#"table:formula="of:=1/0" calcext:value-type="error""#);
    let ran = solve("d.ods", &ods([&number_cell(4, ""), &failed]), "");
    assert!(ran.exit == Some(2) && ran.stderr.contains("row 3, column 2"), "{}", ran.said());
}

#[test]
fn an_array_formula_that_was_never_calculated_is_not_0() {
    let mut workbook = xlsx();
    let sheet = workbook.worksheet_from_index(0).unwrap();
    let first_is_known = rust_xlsxwriter::Formula::new("{=ROW(A2:A3)}").set_result("2");
    sheet.write_array_formula(1, 1, 2, 1, first_is_known).unwrap();
    let ran = solve("d.xlsx", &workbook.save_to_buffer().unwrap(), "");
    assert!(ran.exit == Some(2) && ran.stderr.contains("row 3, column 2"), "{}", ran.said());
}

#[test]
fn the_limit_on_bytes_holds_for_a_workbook_once_it_is_unpacked() {
    let mut workbook = xlsx();
    workbook.worksheet_from_index(0).unwrap().write_column(1, 1, [4, 5]).unwrap();
    workbook.add_worksheet().write_column(0, 0, [0; 5000]).unwrap();
    let packed = workbook.save_to_buffer().unwrap();
    let ran = solve("d.xlsx", &packed, &format!("--limit bytes={}", 2 * packed.len()));
    assert!(ran.exit == Some(2) && ran.stderr.contains("bytes"), "{}", ran.said());
}

#[test]
fn a_workbook_that_cannot_be_written_keeps_the_answer() {
    let too_long = "a".repeat(40_000);
    let model = format!("model m; set i := [{too_long}]; variable x{{i}} [0..7]; ");
    let folder = Folder::new();
    folder.write("m.lpl", model + "maximize Z: sum{i} x; end");
    let ran = folder.run("solve m.lpl --xlsx o.xlsx --json");
    assert_eq!((ran.exit, &ran.json()["objective"]), (Some(2), &7.into()));
    assert!(ran.json()["error"]["message"].is_string());
}
