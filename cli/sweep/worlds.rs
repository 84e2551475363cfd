//! The flags of each run of a sweep, which are those that `warplife run` would need.

use std::fs;

use anyhow::{Result, bail};
use warplife_engine::{Bytes, Error, Threads};
use warplife_lab::sweep::Run;
use warplife_worlds::unstable::is_same_name;

use crate::failure::WrongFlags;
use crate::world_flags::WorldFlags;

impl WorldFlags {
    /// So many runs share the threads and the memory.
    pub(super) fn varied(&self, run: &Run, at_once: usize) -> Result<Self> {
        let (mut flags, options) = (self.clone(), self.options());
        flags.seed = Some(run.seed);
        flags.threads = Some(Threads::new(options.threads.get() / at_once)?);
        flags.memory = Some(Bytes(options.memory.min(Bytes::of_machine()).0 / at_once as u64));
        for &(name, value) in &run.values {
            let is_given = match name {
                "seed" | "generations" => {
                    bail!(WrongFlags(format!("--vary: for {name}, there is a flag of its own")))
                }
                "density" => flags.density.replace(format!("{value}%").parse()?).is_some(),
                "size" => flags.size.replace(value.parse()?).or(flags.soup).is_some(),
                "rule" => flags.rule.replace(value.into()).is_some(),
                _ => {
                    flags.set.push((name.into(), value.into()));
                    false
                }
            };
            if is_given || self.set.iter().any(|(own, _)| is_same_name(own, name)) {
                bail!(WrongFlags(format!(
                    "--vary {name} contradicts the one {name} that is given"
                )));
            }
        }
        Ok(flags)
    }

    /// All of them that decide a run, but for the world's name and the seed.
    pub(super) fn fingerprint(&self) -> Result<String> {
        let mut words =
            Vec::from_iter(self.set.iter().map(|(name, value)| format!("{name}={value}")));
        // Stable, as the last of one name counts.
        words.sort_by_key(|word| word.split('=').next().map(str::to_lowercase));
        words.extend(self.size.map(|size| format!("size={size}")));
        words.extend(self.soup.map(|size| format!("soup={size}")));
        words.extend(self.density.map(|density| format!("density={density}")));
        words.extend(self.rule.iter().map(|rule| format!("rule={rule}")));
        for path in self.inputs() {
            let bytes = fs::read(path).map_err(|error| Error::reading(path.display(), error))?;
            words.push(format!("file={:08x}", crc32fast::hash(&bytes)));
        }
        Ok(words.join(" "))
    }
}
