//! Large inputs below the limits work, and those past one are refused by its name.

use crate::{Folder, Ran};

fn solve(body: &str, flags: &str) -> Ran {
    let folder = Folder::new();
    folder.write("m.lpl", format!("model m; {body} end"));
    folder.run(&format!("solve m.lpl --json {flags}"))
}

#[test]
fn a_flat_chain_does_not_nest() {
    let chain = |operand: &str, operator: &str| vec![operand; 50_000].join(operator);
    let body = format!(
        "binary variable x; y; constraint A: {}; B: {}; C: {}; maximize o: {};",
        chain("x", " or "),
        chain("y", " and "),
        chain("x", " -> "),
        chain("x", " + ")
    );
    assert_eq!(solve(&body, "").json()["objective"], 50_000);
}

#[test]
fn a_long_chain_of_declarations_is_no_recursion() {
    let parameters: String =
        (0..20_000).map(|index| format!("p{index} := p{} + 1; ", index + 1)).collect();
    let body = format!("parameter {parameters} p20000 := 0; Write('%d', p0);");
    assert_eq!(solve(&body, "").json()["output"], "20000");
}

#[test]
fn a_sparse_relation_over_large_sets_costs_its_entries() {
    let body =
        "set i, j := 1..10000000; e{i,j} := [(1,9999999) (5,7)]; parameter w{i,j} := [(5,7) 4];
        binary variable x{e[i,j]}; maximize o: sum{e[i,j]} (1 + w)*x;";
    assert_eq!(solve(body, "").json()["objective"], 6);
}

#[test]
fn nesting_works_up_to_its_limit_and_a_flag_raises_it() {
    let nested =
        format!("variable x [0..3]; maximize o: {}x{};", "Abs(".repeat(990), ")".repeat(990));
    assert_eq!(solve(&nested, "").json()["objective"], 3);
    let brackets =
        format!("parameter p := {}1{}; Write('%d', p);", "(".repeat(20_000), ")".repeat(20_000));
    assert!(solve(&brackets, "").stderr.contains("1000 levels of nesting"));
    assert_eq!(solve(&brackets, "--limit nesting=30000").json()["output"], "1");
}

#[test]
fn each_limit_is_named_when_it_is_passed() {
    let doubling: String =
        (0..60).map(|index| format!("s{} := s{index} & s{index}; ", index + 1)).collect();
    for (body, flags, name) in [
        ("set i := 1..1e12;", "", "entries"),
        ("set i, j := 1..100000; parameter p{i,j} := 1;", "", "entries"),
        ("set i, j := 1..10000; variable x{i,j};", "", "variables"),
        ("set i, j, k := 1..10000; parameter p := sum{i,j,k} 1;", "", "steps"),
        ("parameter n := 1e5; p := sum{i in 1..n, j in 1..n} i*j;", "", "steps"),
        ("set i, j := 1..100000; Write('%d', sum{i,j} 1);", "", "steps"),
        ("set i, j := 1..35000; parameter w{i} := i; p := Abs(sum{i,j} w[i]*w[j]);", "", "steps"),
        ("set i, j := 1..100000; variable x{i} [0..sum{j} 1];", "", "steps"),
        ("set i, j := 1..100000; k := 1..sum{i,j} 1;", "", "steps"),
        ("set i, j := 1..1000000; variable x; constraint C{i}: sum{j} x <= 1;", "", "steps"),
        ("set i := 1..1000; parameter p := sum{i, k in 1..i} 1;", "--limit steps=1000", "steps"),
        (
            "set i := 1..100; variable x{i}; constraint C{k in i}: sum{i} x <= k; solve;",
            "--limit nonzeros=5000",
            "nonzeros",
        ),
        (&format!("string parameter s0 := 'ab'; {doubling}"), "--limit bytes=1e6", "bytes"),
        ("variable x;", "--limit bytes=5", "bytes"),
    ] {
        let ran = solve(body, flags);
        let is_named = ran.stderr.contains(&format!("--limit {name}="));
        assert!(ran.exit == Some(2) && is_named, "{body}: {}", ran.said());
    }
}
