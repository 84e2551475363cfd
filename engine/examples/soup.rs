//! Watches a random torus thin out: `cargo run --release --example soup`.

use warplife_engine::{Density, Error, Rule, Size, Universe};

fn main() -> Result<(), Error> {
    let size = Size::new(4096, 4096)?;
    let mut torus = Universe::random(size, Rule::LIFE, Density::percent(40.0)?, 7)?;
    for _ in 0..10 {
        torus.advance(1_000)?;
        println!("generation {:>5}: {} cells", torus.generation(), torus.population());
    }
    Ok(())
}
