//! GLPK and CBC solve our exports to our optimum, and we read what glpsol writes.

use std::process::Command;

use crate::Folder;

const CLASSIC: [&str; 8] = [
    "diet",
    "knapsack",
    "covering",
    "lot-sizing",
    "job-shop",
    "strip-packing",
    "salesman",
    "colouring",
];
const AWKWARD: [&str; 4] = [
    "model m; set s := ['a+', 'a-', 'a b', 'é', 'è']; integer variable x{s} [-2..inf]; end_; \
     constraint bounds{s}: x <= s; maximize st: 4 + sum{s} s*x - end_; end",
    "model m; variable free [-inf..inf]; e1 [-3..-1]; unused; constraint A: free >= e1; \
     B: 0*free <= 1; minimize o: free - 2.5; end",
    "model m; integer variable x [1..4.5]; minimize o: -x; end",
    "model m; binary variable a; b; constraint C: a xor b; solve; end",
];

fn run_tool(folder: &Folder, line: &str) {
    let words = shlex::split(line).unwrap();
    let (tool, arguments) = words.split_first().unwrap();
    let output = Command::new(tool).args(arguments).current_dir(folder.path("")).output();
    assert!(output.is_ok(), "{tool} is missing; `make test` installs it");
}

fn our_optimum(folder: &Folder, file: &str) -> f64 {
    folder.json(&format!("solve {file}"))["objective"].as_f64().unwrap()
}

fn number_after(text: &str, marker: &str) -> f64 {
    let rest = text.split_once(marker).unwrap_or_else(|| panic!("no `{marker}` in {text}")).1;
    rest.split_whitespace().find_map(|word| word.parse().ok()).unwrap()
}

/// The optima of the exports of `m.lpl`, as we and the other solvers find them.
fn optima_of_exports(folder: &Folder) -> Vec<f64> {
    let mut optima = Vec::new();
    for file in ["out.lp", "out.mps"] {
        assert_eq!(folder.run(&format!("export m.lpl -o {file}")).exit, Some(0));
        optima.push(our_optimum(folder, file));
    }
    run_tool(folder, "glpsol --lp out.lp -o glpk.txt --wlp again.lp");
    run_tool(folder, "cbc out.lp solve solution cbc.txt");
    optima.push(number_after(&folder.read("glpk.txt"), "Objective:"));
    optima.push(number_after(&folder.read("cbc.txt"), "Optimal - objective value"));
    optima.push(our_optimum(folder, "again.lp"));
    optima
}

#[test]
fn exports_keep_their_optimum() {
    let folder = Folder::new();
    let texts = CLASSIC.map(|name| folder.run(&format!("models classic/{name}")).stdout);
    for text in texts.iter().map(String::as_str).chain(AWKWARD) {
        folder.write("m.lpl", text);
        let ours = our_optimum(&folder, "m.lpl");
        let optima = optima_of_exports(&folder);
        let all_agree = optima.iter().all(|theirs| (theirs - ours).abs() < 1e-5);
        assert!(all_agree, "{ours} against {optima:?} for {text}");
    }
}
