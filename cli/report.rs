//! What a run reports, to people and to programs.

use std::path::Path;
use std::time::Duration;

use serde_json::{Map, Value, json};
use warplife_engine::Generations;
use warplife_worlds::{Fact, World};

use crate::terminal::{duration, grouped, labelled, rounded};

pub struct Report<'a> {
    pub world: &'a dyn World,
    pub file: Option<&'a Path>,
    /// The generation that the run began at.
    pub start: Generations,
    /// Spent advancing.
    pub time: Duration,
    pub interrupted: bool,
    pub saved: Option<String>,
}

impl Report<'_> {
    pub fn json(&self) -> Value {
        let world = self.world;
        let stats: Map<_, _> =
            world.stats().into_iter().map(|stat| (stat.name.into(), stat.value.into())).collect();
        let mut report = json!({
            "world": world.name(),
            "generation": world.generation().to_string(),
            "population": world.population().to_string(),
            "seed": world.seed().to_string(),
            "seconds": self.time.as_secs_f64(),
            "interrupted": self.interrupted,
            "width": world.size().map(|size| size.width()),
            "height": world.size().map(|size| size.height()),
            "cell_updates_per_second": self.throughput(),
            "stats": stats,
        });
        for (name, fact) in world.facts() {
            report[name] = match fact {
                Fact::Count(count) => count.into(),
                other => other.to_string().into(),
            };
        }
        report
    }

    pub fn summary(&self) -> String {
        let world = self.world;
        let mut lines = vec![
            ("size", world.size().map_or("unbounded".into(), |size| size.to_string())),
            match self.file {
                Some(file) => ("file", file.display().to_string()),
                None => ("seed", world.seed().to_string()),
            },
            ("generation", grouped(world.generation())),
            ("population", grouped(world.population())),
            ("time", duration(self.time.as_secs_f64())),
        ];
        lines.extend(
            self.throughput().map(|rate| ("speed", rounded(rate) + " cell updates a second")),
        );
        lines.extend(world.facts().into_iter().map(|(name, fact)| (name, fact.to_string())));
        lines.extend(self.saved.clone().map(|saved| ("saved", saved)));
        labelled(&lines)
    }

    /// Cell updates a second, if every generation was computed.
    fn throughput(&self) -> Option<f64> {
        let size = self.world.size().filter(|_| !self.world.has_skipped())?;
        let generations = self.world.generation().as_biguint() - self.start.as_biguint();
        let updates = size.cells() as f64 * u64::try_from(generations).ok()? as f64;
        Some(updates / self.time.as_secs_f64()).filter(|rate| rate.is_normal())
    }
}
