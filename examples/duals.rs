//! Loads a model file with a CSV, and asks what one more hour or one more customer would be worth.

use std::path::Path;

use puzzlemip::{Data, Document, Error, Options};

fn bakery(options: &Options) -> Result<Document, Error> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/data");
    let data = Data::new().file(folder.join("products.csv")).set("oven_hours", 42);
    Document::open(folder.join("bakery.lpl"), &data, options)
}

fn main() -> Result<(), Error> {
    let options = Options::new();
    let duals = bakery(&options)?.duals(&options)?.optimal().expect("demand is limited");

    println!("The best profit is {}.", duals.point().objective());
    for (entry, trays) in duals.point().values().named("trays") {
        println!("  Bake {trays:.2} trays of {}.", entry.index()[0]);
    }
    for dual in duals.constraints().iter().filter(|dual| dual.value != 0.0) {
        println!(
            "One more in {} adds {:.2}, up to {:.2}.",
            dual.entry,
            dual.value,
            dual.range.end()
        );
    }
    Ok(())
}

#[test]
fn the_duals_price_all_of_the_profit() -> Result<(), Error> {
    let options = Options::new();
    let duals = bakery(&options)?.duals(&options)?.optimal().unwrap();
    let priced: f64 = duals.constraints().iter().map(|dual| dual.value * dual.written).sum();
    assert!((priced - duals.point().objective()).abs() < 1e-6);
    // Bread and cake are made below their demand: 12 = oven + labour/2, 20 = 1.5 oven + 2 labour.
    assert_eq!(duals.constraint("Oven", ()).map(|dual| dual.value), Some(11.2));
    assert_eq!(duals.constraint("Demand", "buns").map(|dual| dual.value), Some(2.2));
    Ok(())
}
