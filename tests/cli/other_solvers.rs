//! GLPK and CBC solve our exports to our optimum, and we read what glpsol writes.

use std::process::Command;

use crate::{Folder, Ran};

const AWKWARD: [&str; 4] = [
    "model m; set s := ['a+', 'a-', 'a b', 'é', 'è']; integer variable x{s} [-2..inf]; end_; constraint bounds{s}: x <= s; maximize st: 4 + sum{s} s*x - end_; end",
    "model m; variable free [-inf..inf]; e1 [-3..-1]; unused; constraint A: free >= e1; B: 0*free <= 1; minimize o: free - 2.5; end",
    "model m; integer variable x [1..4.5]; minimize o: -x; end",
    "model m; binary variable a; b; constraint C: a xor b; solve; end",
];

fn tool(folder: &Folder, line: &str) -> String {
    let words = shlex::split(line).unwrap();
    let output = Command::new(&words[0]).args(&words[1..]).current_dir(folder.path("")).output();
    Ran::from(output.unwrap_or_else(|_| panic!("{} is missing; `make test` installs it", words[0]))).said()
}

fn number_after(text: &str, marker: &str) -> f64 {
    let rest = text.split_once(marker).unwrap_or_else(|| panic!("no `{marker}` in {text}")).1;
    rest.split_whitespace().find_map(|word| word.parse().ok()).unwrap()
}

#[test]
fn exports_keep_their_optimum() {
    let classic =
        ["diet", "knapsack", "covering", "lot-sizing", "job-shop", "strip-packing", "salesman", "colouring"];
    let folder = Folder::new();
    let texts = classic.map(|name| folder.run(&format!("models classic/{name}")).stdout);
    for text in texts.iter().map(String::as_str).chain(AWKWARD) {
        let ours = folder.write("m.lpl", text).json("solve m.lpl")["objective"].as_f64().unwrap();
        let mut optima = Vec::new();
        for file in ["out.lp", "out.mps"] {
            assert_eq!(folder.run(&format!("export m.lpl -o {file}")).exit, Some(0));
            optima.push(folder.json(&format!("solve {file}"))["objective"].as_f64().unwrap());
        }
        tool(&folder, "glpsol --lp out.lp -o glpk.txt --wlp again.lp");
        tool(&folder, "cbc out.lp solve solution cbc.txt");
        optima.extend([
            number_after(&folder.read("glpk.txt"), "Objective:"),
            number_after(&folder.read("cbc.txt"), "Optimal - objective value"),
        ]);
        optima.push(folder.json("solve again.lp")["objective"].as_f64().unwrap());
        assert!(
            optima.iter().all(|theirs| (theirs - ours).abs() < 1e-5),
            "{ours} against {optima:?} for {text}"
        );
    }
}
