//! Any bytes in; whether they were accepted out. A panic is a fault.

use std::hint::black_box;
use std::time::Duration;

use puzzlemip::puzzle::{Arguments, Method, Puzzle, Request};
use puzzlemip::{Data, Document, Error, Format, Limit, Options, Source};

pub struct Reader {
    pub name: &'static str,
    /// Of its seeds.
    #[cfg_attr(fuzzing, expect(dead_code))]
    pub extensions: &'static [&'static str],
    pub accepts: fn(&[u8]) -> bool,
}

pub static READERS: [Reader; 6] = [
    Reader { name: "language", extensions: &[".lpl"], accepts: language },
    Reader { name: "lp", extensions: &[".lp"], accepts: |bytes| model(&text("m.lp", bytes)) },
    Reader { name: "mps", extensions: &[".mps"], accepts: |bytes| model(&text("m.mps", bytes)) },
    Reader { name: "tables", extensions: &[".csv", ".tsv", ".json"], accepts: tables },
    Reader { name: "pictures", extensions: &[".txt"], accepts: pictures },
    Reader { name: "moves", extensions: &[".txt"], accepts: moves },
];

/// One of each kind of thing that data can fill. It may leave any of them as they are.
const TO_FILL: &str = "model m;
    set item, other := [tent stove]; team := [a b]; job := 1..2; arc{item,other} := 1;
    parameter weight{item} := 1; value{item} := 1; room := 1; hours{team,job} := 1;
    parameter km{arc[item,other]} := 1;
    string parameter colour{item} := 'red';
end";

/// With limits so low that each input is quick, and memory past the cap is a fault.
fn options() -> Options {
    Options::new()
        .epsilon(0.01)
        .limit(Limit::Bytes, 1_000_000)
        .limit(Limit::Entries, 10_000)
        .limit(Limit::Variables, 1_000)
        .limit(Limit::Nonzeros, 10_000)
        .limit(Limit::Steps, 20_000)
}

fn text(name: &str, bytes: &[u8]) -> Source {
    Source::new(name, &String::from_utf8_lossy(bytes))
}

/// To show an error follows its place into the text, which must be there.
fn show(errors: &[Error]) {
    for error in errors {
        black_box(error.diagnostic());
    }
}

fn shown<T>(result: Result<T, Error>) -> Option<T> {
    result.map_err(|error| show(&[error])).ok()
}

fn load(source: &Source, data: &Data) -> Option<Document> {
    let document = shown(Document::load(source.clone(), data, &options()))?;
    show(document.warnings());
    Some(document)
}

fn language(bytes: &[u8]) -> bool {
    let source = text("m.lpl", bytes);
    shown(source.latex(&options()));
    model(&source)
}

/// Whatever is exported must be read again.
fn model(source: &Source) -> bool {
    let Some(document) = load(source, &Data::new()) else { return false };
    for (format, name) in [(Format::Lp, "out.lp"), (Format::Mps, "out.mps")] {
        let Some(export) = shown(document.export(format, &options())) else { return true };
        let mut written = Vec::new();
        export.write(&mut written).unwrap();
        let read = Document::load(text(name, &written), &Data::new(), &Options::new());
        assert!(read.is_ok(), "{}", read.unwrap_err().diagnostic());
        // With nothing to search for, a solve only runs the output statements.
        if format == Format::Lp && export.size().columns == 0 {
            shown(document.solve(&options()));
        }
    }
    true
}

fn tables(bytes: &[u8]) -> bool {
    let source = Source::new("m.lpl", TO_FILL);
    let mut ways = vec![Data::new().bytes("d.csv", bytes), Data::new().bytes("d.json", bytes)];
    for table in ["hours", "weight", "arc", "item"] {
        ways.push(Data::new().table_bytes(table, "d.csv", bytes));
    }
    ways.iter().filter_map(|data| load(&source, data)).count() > 0
}

fn pictures(bytes: &[u8]) -> bool {
    let picture = text("p.txt", bytes);
    let start = Arguments::new().picture("start", picture.clone());
    let ways = [
        ("slide", Arguments::new().picture("board", picture.clone())),
        ("coins", start.clone().picture("goal", picture).switch("rotate").switch("mirror")),
        ("coins", start.clone().set("lattice", "triangular")),
        ("coins", start),
    ];
    ways.iter().filter(|(puzzle, arguments)| is_instance(puzzle, arguments)).count() > 0
}

fn is_instance(puzzle: &str, arguments: &Arguments) -> bool {
    let instance = Puzzle::named(puzzle).unwrap().instance(arguments, &options());
    let Some(instance) = shown(instance) else { return false };
    show(instance.warnings());
    let briefly = options().time_limit(Duration::from_millis(20));
    if let Some(checked) =
        shown(instance.solve(&Request::new().methods([Method::Search]), &briefly))
    {
        black_box(checked.to_string());
    }
    true
}

fn moves(bytes: &[u8]) -> bool {
    let moves = text("moves.txt", bytes);
    let by_formula = Request::new().methods([Method::Formula]);
    let checks = Puzzle::all().filter_map(|puzzle| {
        shown(puzzle.of_size(4).unwrap().check(&moves, &by_formula, &options()))
    });
    let reports: Vec<String> = checks.map(|check| check.to_string()).collect();
    !black_box(reports).is_empty()
}
