//! Conway's Life and the other B/S rules: a thin wrapper of [`Universe`].

mod palette;

use std::io::{self, Write};

use warplife_engine::{
    BigUint, Control, Format, Generations, Region, Rule, Size, Topology, Universe,
};

use crate::{Error, Fact, Figure, Frame, Result, Settings, Snapshot, World, WorldKind};

const NAME: &str = "life";
const DEFAULT_SIDE: u64 = 1024;

/// Life's entry for a [`Registry`](crate::Registry).
pub const KIND: WorldKind = WorldKind::new(NAME, |settings| Ok(Box::new(Life::new(settings)?)));

#[derive(Clone)]
struct Life {
    universe: Universe,
    seed: u64,
}

impl Life {
    fn new(mut settings: Settings) -> Result<Self> {
        let Some(mut pattern) = settings.pattern.take() else { return Self::random(settings) };
        if settings.density.is_some() || settings.patch.is_some() {
            return Err(Error::Settings("a pattern leaves no room for random cells".into()));
        }
        if let Some(rule) = settings.rule {
            pattern.set_rule(rule);
        }
        if let Some(topology) = settings.topology {
            pattern.set_topology(topology);
        }
        // Nothing is random here, so a fresh seed would only make equal runs look different.
        let seed = settings.seed.unwrap_or(0);
        Ok(Self { universe: Universe::load(pattern, &settings.options)?, seed })
    }

    fn random(settings: Settings) -> Result<Self> {
        let seed = settings.seed_or_fresh();
        let Settings { topology, patch, density, rule, options, .. } = settings;
        let (rule, density) = (rule.unwrap_or(Rule::LIFE), density.unwrap_or_default());
        let default_size = Size::new(DEFAULT_SIDE, DEFAULT_SIDE).expect("a valid size");
        let universe = match (topology, patch) {
            (None, None) => Universe::random_with(default_size, rule, density, seed, &options),
            (Some(Topology::Torus(size)), None) => {
                Universe::random_with(size, rule, density, seed, &options)
            }
            (None | Some(Topology::Plane), _) => {
                Universe::random_patch(patch.unwrap_or(default_size), rule, density, seed, &options)
            }
            (Some(grid), _) => {
                return Err(Error::Settings(format!(
                    "a random patch lies on the plane, not on a {grid}"
                )));
            }
        };
        Ok(Self { universe: universe?, seed })
    }
}

impl World for Life {
    fn name(&self) -> &'static str {
        NAME
    }

    fn generation(&self) -> Generations {
        self.universe.generation().clone()
    }

    fn population(&self) -> BigUint {
        self.universe.population()
    }

    fn seed(&self) -> u64 {
        self.seed
    }

    fn size(&self) -> Option<Size> {
        self.universe.topology().size()
    }

    fn bounds(&self) -> Region {
        let origin =
            || Region { left: 0.into(), top: 0.into(), width: 1u8.into(), height: 1u8.into() };
        self.size()
            .map(Region::from)
            .or_else(|| self.universe.bounding_box())
            .unwrap_or_else(origin)
    }

    fn advance(&mut self, count: &Generations, control: &Control) -> Result<()> {
        Ok(self.universe.advance_with(count.clone(), control)?)
    }

    fn draw(&self, frame: &mut Frame) -> Result<()> {
        let (coverage, colours) =
            (self.universe.coverage(frame.viewport())?, palette::by_coverage());
        for (pixel, coverage) in frame.pixels_mut().iter_mut().zip(coverage) {
            *pixel = colours[usize::from(coverage)];
        }
        Ok(())
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::new(self.clone())
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.clone_from(snapshot.state()?);
        Ok(())
    }

    fn stats(&self) -> Vec<Figure> {
        let density = self.size().zip(u64::try_from(self.population()).ok());
        let density = density.map(|(size, alive)| alive as f64 / size.cells() as f64);
        density.map(|value| Figure { name: "density", value }).into_iter().collect()
    }

    fn facts(&self) -> Vec<(&'static str, Fact)> {
        let options = self.universe.options();
        let mut facts = vec![
            ("rule", Fact::Text(self.universe.rule().to_string())),
            ("engine", Fact::Text(self.universe.engine().to_string())),
            ("simd", Fact::Text(options.simd.to_string())),
            ("threads", Fact::Count(options.threads.get() as u64)),
        ];
        if let Some(cycle) = self.universe.cycle() {
            facts.push(("period", Fact::Count(cycle.period)));
            let (dx, dy) = cycle.shift;
            facts.extend(((dx, dy) != (0, 0)).then(|| ("shift", Fact::Text(format!("{dx},{dy}")))));
        }
        facts
    }

    fn has_skipped(&self) -> bool {
        self.universe.has_skipped()
    }

    fn warnings(&self) -> Vec<String> {
        self.universe.warnings().to_vec()
    }

    fn check_format(&self, format: Format) -> Result<()> {
        Ok(self.universe.check_format(format)?)
    }

    fn write_pattern(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        self.universe.write(format, out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text_of(life: &Life) -> String {
        let mut bytes = Vec::new();
        life.write_pattern(Format::Rle, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn a_restored_world_has_the_same_future() {
        let settings =
            Settings { topology: "T70,50".parse().ok(), seed: Some(1), ..Settings::default() };
        let mut life = Life::new(settings).unwrap();
        let (start, snapshot) = (text_of(&life), life.snapshot());
        life.advance(&90.into(), &Control::new()).unwrap();
        let end = text_of(&life);
        assert_ne!(start, end);

        life.restore(&snapshot).unwrap();
        assert_eq!(text_of(&life), start);
        life.advance(&90.into(), &Control::new()).unwrap();
        assert_eq!(text_of(&life), end);
        assert!(matches!(life.restore(&Snapshot::new(0)), Err(Error::ForeignSnapshot)));
    }
}
