//! A program of its own, since counting replaces the allocator.

use warplife_engine::{Control, Size};
use warplife_worlds::{Settings, colony};

#[test]
fn a_warm_colony_allocates_nothing() {
    let mut settings = Settings::default();
    (settings.topology, settings.seed) = (Size::new(96, 96).ok().map(Into::into), Some(1));
    let (mut world, control) = (colony::KIND.create(settings).unwrap(), Control::new());
    let mut allocations = |turns: u64| {
        let turns = turns.into();
        allocation_counter::measure(|| world.advance(&turns, &control).unwrap()).count_total
    };
    assert!(allocations(2000) > 0);
    assert_eq!(allocations(500), 0);
    assert!(world.population() > 500u32.into());
}
