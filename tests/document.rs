//! Documents and their reports, as a program outside the crate sees them.

use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};

use puzzlemip::puzzle::{Arguments, CompareOptions, CrossCheck, Method, Puzzle};
use puzzlemip::report::{Answer, Broken, Decided, Equivalence, Validity};
use puzzlemip::{
    AllOptions, Data, DiffOptions, Document, ErrorKind, Format, Limit, Model, Options, Outcome,
    Remedy, Solution, Source, Status, TreeOptions,
};

const SHIPPING: &str = "model shipping;
  set from; hour;
  parameter cost{from,hour};
  integer variable ship{from,hour} [0..5];
  constraint Need{hour}: sum{from} ship >= 3;
  minimize Cost: sum{from,hour} cost*ship;
end";
const COSTS: &str = "from,hour,cost\n\"Bern, BE\",08,1\n\"Bern, BE\",09,5\nChur,08,4\nChur,09,2\n";

fn load(text: &str, data: &Data) -> Document {
    Document::load(Source::new("m.lpl", text), data, &Options::new()).unwrap()
}

fn shipping() -> Document {
    load(SHIPPING, &Data::new().bytes("costs.csv", COSTS))
}

#[test]
fn values_and_duals_are_found_by_labels_that_no_parser_could_split() {
    let options = Options::new();
    let answer = shipping().solve(&options).unwrap();
    let values = answer.optimal().unwrap().values();
    assert_eq!(values.get("ship", ("Bern, BE", 8)), Some(3.0));
    assert_eq!(values.get("ship", ["Chur", "08"]), Some(0.0));
    for absent in
        [values.get("ship", "Chur"), values.get("ship", ("Chur", 7)), values.get("shop", ())]
    {
        assert_eq!(absent, None);
    }
    let (first, _) = values.iter().next().unwrap();
    assert_eq!((first.index()[0].as_str(), first.index()[1].as_integer()), ("Bern, BE", Some(8)));

    let duals = shipping().relaxed_duals(&options).unwrap().optimal().unwrap();
    assert_eq!(duals.constraint("Need", 9).unwrap().value, 2.0);
    assert_eq!(duals.variable("ship", ("Chur", 8)).unwrap().value, 3.0);
}

#[test]
fn an_export_loads_again_and_is_the_same_model() {
    let options = Options::new();
    let weak = Source::bundled("classic/facility-weak").unwrap();
    let weak = Document::load(weak, &Data::new(), &options).unwrap();
    let best = weak.solve(&options).unwrap().into_outcome().optimal().unwrap();
    for format in [Format::Lp, Format::Mps] {
        let mut file = Vec::new();
        weak.export(format, &options).unwrap().write(&mut file).unwrap();
        let copy = load(&String::from_utf8(file).unwrap(), &Data::new());
        assert!(weak.diff(&copy, &DiffOptions::new(), &options).unwrap().is_equivalent());
        for (entry, _) in best.values().iter() {
            assert!(copy.variable(entry.name(), entry.index()).is_some(), "{entry}");
        }
    }
}

#[test]
fn a_model_built_in_rust_gets_every_question() {
    let options = Options::new();
    let mut model = Model::new();
    let x = model.integer("x[1]", 0..=9);
    let y = model.integer("x[2]", 0..=9);
    model.require("room", (2 * x + 2 * y).le(5));
    model.maximize(x + y);
    let document = Document::from(model.clone());

    assert_eq!(document.relax(&options).unwrap().objective(), Some(2.5));
    let optima = document.all(&AllOptions::new(), &options).unwrap().optimal().unwrap();
    assert_eq!((optima.solutions.len(), optima.complete), (3, true));
    assert!(document.why(&options).unwrap().is_none());
    let tree = document.tree(&TreeOptions::new(), &options).unwrap();
    assert_eq!(tree.solution().unwrap().objective(), 2.0);
    assert_eq!(document.explain(Some("room"), &options).unwrap().rows().count(), 1);
    let Validity::Invalid(example) = document.cut(&x.le(1), &options).unwrap().validity else {
        panic!("x can be 2");
    };
    assert_eq!((example.values().get("x", 1), example.objective()), (Some(2.0), 2.0));

    model.require("odd one out", x.differs(1));
    let difference = document.diff(&model.into(), &DiffOptions::new(), &options).unwrap();
    let Equivalence::TooTight { forbidden, .. } = difference.verdict() else {
        panic!("{difference}")
    };
    let [Broken::Constraint(broken)] = &forbidden.broken[..] else { panic!("{difference}") };
    assert_eq!(broken.name(), "odd one out");
}

#[test]
fn no_question_claims_an_optimum_that_is_not_there() {
    let options = Options::new();
    let mut model = Model::new();
    let x = model.integer("x", 0..);
    model.maximize(x);
    assert!(matches!(Document::from(model.clone()).duals(&options), Ok(Decided::Unbounded)));
    model.require("half", (2 * x).equals(1));
    let document = Document::from(model);
    assert!(matches!(document.duals(&options), Ok(Decided::Infeasible)));
    assert!(matches!(document.all(&AllOptions::new(), &options), Ok(Decided::Infeasible)));

    let stopped = Options::new().on_progress(|_| ControlFlow::Break(()));
    assert_eq!(shipping().solve(&stopped).unwrap().status(), Status::Unknown);
    assert_eq!(shipping().duals(&stopped).unwrap_err().kind(), ErrorKind::Stopped);
    assert_eq!(shipping().why(&stopped).unwrap_err().kind(), ErrorKind::Stopped);
}

#[test]
fn a_report_serialises_to_the_fields_of_its_command() {
    let options = Options::new();
    let answer = serde_json::to_value(shipping().solve(&options).unwrap()).unwrap();
    assert_eq!((&answer["status"], &answer["objective"]), (&"optimal".into(), &9.0.into()));
    assert_eq!(answer["variables"]["ship[Chur,09]"], 3.0);
    let duals = serde_json::to_value(shipping().relaxed_duals(&options).unwrap()).unwrap();
    assert_eq!((&duals["status"], &duals["duals"]["Need[08]"]), (&"optimal".into(), &1.0.into()));
}

#[test]
fn errors_have_a_place_and_a_remedy_and_name_no_flag() {
    let refusal = |data: Data, options: Options| {
        Document::load(Source::new("m.lpl", SHIPPING), &data, &options).unwrap_err()
    };
    let costs = || Data::new().bytes("costs.csv", COSTS);
    let no_data = refusal(Data::new(), Options::new());
    assert_eq!(
        (no_data.line(), no_data.remedy()),
        (Some(2), Some(&Remedy::GiveData("from".into())))
    );
    let too_large = refusal(costs(), Options::new().limit(Limit::Variables, 2));
    assert_eq!(too_large.remedy(), Some(&Remedy::RaiseLimit(Limit::Variables)));
    let bad_cell =
        refusal(Data::new().bytes("costs.csv", COSTS.replace(",4", ",four")), Options::new());
    assert_eq!(
        (bad_cell.file(), bad_cell.line(), bad_cell.column()),
        (Some("costs.csv"), Some(4), Some(3))
    );
    let no_file = refusal(Data::new().file("nowhere.csv"), Options::new());
    assert_eq!(no_file.kind(), ErrorKind::Io);
    for error in [no_data, too_large, bad_cell, no_file] {
        assert!(!error.hint().unwrap_or_default().contains("--"), "{error:?}");
    }
}

#[test]
fn deep_nesting_needs_no_large_stack() {
    let nested = format!("{}x >= 1{}", "(b or ".repeat(400), ")".repeat(400));
    let text = format!(
        "model m; variable x [0..9]; binary variable b;
         constraint C: {nested}; minimize X: x + 2*b; end"
    );
    let solve = move || load(&text, &Data::new()).solve(&Options::new()).unwrap().bound();
    let small = std::thread::Builder::new().stack_size(256 << 10);
    assert_eq!(small.spawn(solve).unwrap().join().unwrap(), Some(1.0));
}

#[test]
fn documents_and_reports_cross_threads() {
    fn crosses(_: impl Send + Sync + 'static) {}
    let options = Options::new();
    crosses(shipping().explain(None, &options));
    crosses(shipping().tree(&TreeOptions::new(), &options));
    crosses(Puzzle::named("coins").unwrap().of_size(3));
}

#[test]
fn a_puzzle_refuses_arguments_that_do_not_fit() {
    let picture = || Source::bundled("shapes/arrow").unwrap();
    for (arguments, words) in [
        (Arguments::new().set("row", 4), "no parameter `row`"),
        (Arguments::new().set("rows", -4), "whole number"),
        (Arguments::new().switch("mirror"), "needs `start`"),
        (Arguments::new().set("start", "arrow"), "is a picture"),
        (Arguments::new().picture("start", picture()).set("rows", 4), "cannot be given with"),
        (Arguments::new().picture("start", picture()).set("lattice", "round"), "not `round`"),
    ] {
        let error =
            Puzzle::named("coins").unwrap().instance(&arguments, &Options::new()).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_variable_that_one_clone_adds_is_foreign_to_the_other() {
    let mut original = Model::new();
    let shared = original.binary("shared");
    let mut copy = original.clone();
    let small = original.integer("small", 0..=1);
    let large = copy.integer("large", 0..=9);

    copy.maximize(shared + large);
    assert_eq!(copy.solve().unwrap().optimal().unwrap().objective(), 10.0);
    copy.maximize(shared + small);
    assert!(copy.solve().unwrap_err().to_string().contains("another model"));
    original.maximize(large);
    assert!(original.solve().is_err());
}

#[test]
fn every_name_is_found_as_it_was_given() {
    let mut model = shipping().model().clone();
    for name in ["ship[Sion,08]", "load (kg)", "to[Washington, DC]"] {
        model.integer(name, 4..=4);
    }
    let best = model.solve().unwrap().optimal().unwrap();
    assert_eq!(best.values().get("ship", ("Sion", "08")), Some(4.0));
    assert_eq!(best.values().get("ship", ("Chur", "09")), Some(3.0));
    assert_eq!(best.values().get("load (kg)", ()), Some(4.0));
    assert_eq!(best.values().get("to", "Washington, DC"), Some(4.0));
    assert_eq!(best.values().get("ship", ()), None);
}

#[test]
fn diff_refuses_a_name_that_two_variables_have() {
    let mut model = Model::new();
    model.binary("x[1]");
    model.integer("x(1)", 0..=5);
    let twice = Document::from(model);
    let error = twice.diff(&twice, &DiffOptions::new(), &Options::new()).unwrap_err();
    assert_eq!(error.to_string(), "two variables are called `x[1]`");
}

#[test]
fn a_request_to_stop_is_final() {
    let calls = AtomicUsize::new(0);
    let options =
        Options::new().on_progress(move |_| match calls.fetch_add(1, Ordering::Relaxed) {
            0 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        });
    let answer = shipping().solve(&options).unwrap();
    assert!(answer.status() == Status::Unknown && answer.doubt().is_none());
}

#[test]
fn a_true_conjecture_is_not_refuted_by_the_digits_that_doubles_lack() {
    let first_difference = |formula: &str| {
        let posts = Arguments::new().set("posts", "RBB");
        let what = CompareOptions::new().methods([Method::Formula]).arguments(posts);
        let hanoi = Puzzle::named("hanoi").unwrap();
        hanoi
            .compare(36..=45, &what.conjecture(formula), &Options::new())
            .unwrap()
            .first_difference()
    };
    assert_eq!(first_difference("(3^n-1)/2"), None);
    assert_eq!(first_difference("3^n/2.0001"), Some(36));
}

#[test]
fn answers_cross_threads_and_unwinding() {
    fn is_shared<T: Send + Sync>() {}
    fn is_unwind_safe<T: UnwindSafe + RefUnwindSafe>() {}
    is_shared::<(Document, Answer, CrossCheck)>();
    is_unwind_safe::<(Outcome, Solution)>();
}
