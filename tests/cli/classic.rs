//! Holds each model in `models/classic/` to an optimum found by plain enumeration or dynamic programming.

use crate::Folder;

fn assert_optimum(model: &str, expected: f64) {
    let folder = Folder::new();
    for logic in ["auto", "bigm", "hull"] {
        let answer = folder.json(&format!("solve classic/{model} --strict --logic {logic}"));
        assert_eq!(answer["status"], "optimal", "{answer}");
        assert!(
            (answer["objective"].as_f64().unwrap() - expected).abs() < 1e-6,
            "{model}: {answer}, not {expected}"
        );
    }
}

fn least(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::INFINITY, f64::min)
}

fn subsets(count: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..1 << count).map(move |bits| (0..count).filter(|index| bits >> index & 1 == 1).collect())
}

fn permutations(items: &[usize]) -> Vec<Vec<usize>> {
    let starting_with = |&first: &usize| {
        let rest: Vec<_> = items.iter().copied().filter(|&item| item != first).collect();
        permutations(&rest).into_iter().map(move |tail| [vec![first], tail].concat())
    };
    if items.is_empty() { vec![Vec::new()] } else { items.iter().flat_map(starting_with).collect() }
}

/// By duality, the optimum is the most that the needs are worth at prices which undercut no food.
#[test]
fn diet() {
    let foods = [[8.0, 2.0, 1.0, 3.0], [3.0, 4.0, 0.0, 4.0], [5.0, 6.0, 2.0, 6.0], [1.0, 1.0, 4.0, 5.0]];
    let planes =
        [&foods[..], &[[-1.0, 0.0, 0.0, 0.0], [0.0, -1.0, 0.0, 0.0], [0.0, 0.0, -1.0, 0.0]]].concat();
    let vertices = subsets(7).filter(|chosen| chosen.len() == 3).map(|chosen| {
        let determinant = |columns: [usize; 3]| {
            let at = |row: usize, column: usize| planes[chosen[row]][columns[column % 3]];
            (0..3)
                .map(|c| at(0, c) * (at(1, c + 1) * at(2, c + 2) - at(1, c + 2) * at(2, c + 1)))
                .sum::<f64>()
        };
        [[3, 1, 2], [0, 3, 2], [0, 1, 3]].map(|columns| determinant(columns) / determinant([0, 1, 2]))
    });
    let feasible = vertices.filter(|prices| {
        planes.iter().all(|plane| (0..3).map(|k| plane[k] * prices[k]).sum::<f64>() <= plane[3] + 1e-9)
    });
    assert_optimum(
        "diet",
        -least(feasible.map(|[energy, protein, iron]| -(40.0 * energy + 24.0 * protein + 12.0 * iron))),
    );
}

#[test]
fn knapsack() {
    let (weight, value) = ([11, 7, 4, 5, 3, 2], [23.0, 16.0, 7.0, 12.0, 5.0, 3.0]);
    let fitting = subsets(6).filter(|items| items.iter().map(|&item| weight[item]).sum::<i32>() <= 20);
    assert_optimum("knapsack", -least(fitting.map(|items| items.iter().map(|&item| -value[item]).sum())));
}

#[test]
fn assignment() {
    let hours = [[9.0, 2.0, 7.0, 8.0], [6.0, 4.0, 3.0, 7.0], [5.0, 8.0, 1.0, 8.0], [7.0, 6.0, 9.0, 4.0]];
    assert_optimum(
        "assignment",
        least(
            permutations(&[0, 1, 2, 3]).iter().map(|jobs| (0..4).map(|team| hours[team][jobs[team]]).sum()),
        ),
    );
}

#[test]
fn covering() {
    let (east, north) = ([1., 3., 6., 9., 2., 5., 8., 1., 4., 8.], [1., 2., 1., 2., 5., 4., 5., 8., 7., 8.]);
    let reaches = |a: usize, b: usize| f64::hypot(east[a] - east[b], north[a] - north[b]) <= 3.2;
    let covers =
        subsets(10).filter(|sites| (0..10).all(|village| sites.iter().any(|&site| reaches(site, village))));
    assert_optimum("covering", least(covers.map(|sites| sites.len() as f64)));
}

#[test]
fn facility_location() {
    let depots: [[f64; 3]; 4] = [[2., 2., 9.], [8., 2., 8.], [5., 6., 10.], [9., 8., 7.]];
    let customers = [[0., 1.], [1., 4.], [4., 0.], [7., 0.], [10., 3.], [3., 8.], [7., 9.], [10., 6.]];
    let cost = |open: Vec<usize>| {
        let trip = |[x, y]: [f64; 2]| {
            least(open.iter().map(|&depot| (depots[depot][0] - x).abs() + (depots[depot][1] - y).abs()))
        };
        open.iter().map(|&depot| depots[depot][2]).chain(customers.map(trip)).sum()
    };
    ["facility-weak", "facility-strong"]
        .into_iter()
        .for_each(|model| assert_optimum(model, least(subsets(4).map(cost))));
}

/// Wagner and Whitin: each run covers a whole number of months.
#[test]
fn lot_sizing() {
    let (demand, mut best) = ([20.0, 50.0, 10.0, 50.0, 50.0, 10.0], vec![0.0]);
    for end in 1..=6 {
        best.push(least((0..end).map(|run| {
            best[run] + 100.0 + (run..end).map(|month| (month - run) as f64 * demand[month]).sum::<f64>()
        })));
    }
    assert_optimum("lot-sizing", best[6]);
}

#[test]
fn job_shop() {
    const JOBS: [[(usize, f64); 3]; 4] = [
        [(0, 3.), (1, 2.), (2, 2.)],
        [(0, 2.), (2, 1.), (1, 4.)],
        [(1, 4.), (0, 3.), (2, 1.)],
        [(2, 2.), (1, 3.), (0, 3.)],
    ];
    fn shortest(done: [usize; 4], job_free: [f64; 4], machine_free: [f64; 3]) -> f64 {
        let next = (0..4).filter(|&job| done[job] < 3).map(|job| {
            let ((machine, time), mut done, mut job_free, mut machine_free) =
                (JOBS[job][done[job]], done, job_free, machine_free);
            let end = job_free[job].max(machine_free[machine]) + time;
            (done[job], job_free[job], machine_free[machine]) = (done[job] + 1, end, end);
            shortest(done, job_free, machine_free)
        });
        next.reduce(f64::min).unwrap_or(job_free.into_iter().fold(0.0, f64::max))
    }
    assert_optimum("job-shop", shortest([0; 4], [0.0; 4], [0.0; 3]));
}

#[test]
fn strip_packing() {
    fn fits(rectangles: &[(u32, u32)], length: u32, taken: u128) -> bool {
        let Some((&(long, wide), rest)) = rectangles.split_first() else { return true };
        let cells: u128 = (0..long).map(|x| ((1 << wide) - 1) << (6 * x)).sum();
        let mut places = (0..=length - long).flat_map(|x| (0..=6 - wide).map(move |y| cells << (6 * x + y)));
        places.any(|place| place & taken == 0 && fits(rest, length, taken | place))
    }
    let rectangles = [(4, 3), (3, 3), (5, 2), (2, 4), (3, 2), (2, 1)];
    assert_optimum("strip-packing", (5..20).find(|&length| fits(&rectangles, length, 0)).unwrap().into());
}

#[test]
fn salesman() {
    let (east, north) = ([0., 4., 9., 10., 6., 5., 1., 3.], [0., 1., 0., 6., 4., 9., 7., 4.]);
    let length = |tour: &Vec<usize>| {
        [&[0], &tour[..], &[0]]
            .concat()
            .windows(2)
            .map(|leg| f64::hypot(east[leg[0]] - east[leg[1]], north[leg[0]] - north[leg[1]]))
            .sum()
    };
    assert_optimum("salesman", least(permutations(&[1, 2, 3, 4, 5, 6, 7]).iter().map(length)));
}

#[test]
fn colouring() {
    let edges: Vec<(u32, u32)> = (0..5)
        .flat_map(|v| [(v, (v + 1) % 5), (5 + v, (v + 1) % 5), (5 + v, (v + 4) % 5), (10, 5 + v)])
        .collect();
    let is_proper = |code: u32, colours: u32| {
        edges.iter().all(|&(v, w)| code / colours.pow(v) % colours != code / colours.pow(w) % colours)
    };
    assert_optimum(
        "colouring",
        (1..)
            .find(|&colours: &u32| (0..colours.pow(11)).any(|code| is_proper(code, colours)))
            .unwrap()
            .into(),
    );
}

#[test]
fn sudoku() {
    fn completions(grid: &mut [u8], found: &mut Vec<Vec<u8>>) {
        let Some(cell) = grid.iter().position(|&digit| digit == 0) else { return found.push(grid.to_vec()) };
        let sees = |other: usize| {
            other / 9 == cell / 9
                || other % 9 == cell % 9
                || (other / 27, other % 9 / 3) == (cell / 27, cell % 9 / 3)
        };
        for digit in 1..=9 {
            if (0..81).all(|other| grid[other] != digit || !sees(other)) {
                grid[cell] = digit;
                completions(grid, found);
                grid[cell] = 0;
            }
        }
    }
    let (folder, mut found) = (Folder::new(), Vec::new());
    let text = folder.run("models classic/sudoku").stdout;
    let given =
        text.split(['[', ']']).nth(1).unwrap().split_whitespace().map(|cell| cell.parse().unwrap_or(0));
    completions(&mut given.collect::<Vec<u8>>(), &mut found);
    let answer = folder.json("solve classic/sudoku --all");
    let digits: Vec<u8> =
        answer["output"].as_str().unwrap().split_whitespace().map(|digit| digit.parse().unwrap()).collect();
    assert_eq!((found, answer["solutions"].as_array().unwrap().len()), (vec![digits], 1));
}
