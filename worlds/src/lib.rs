//! Everything that warplife can run, behind one trait: [`World`].
//!
//! ```
//! use warplife_engine::Control;
//! use warplife_worlds::{Registry, Settings, life};
//!
//! let registry = Registry::new([life::KIND]);
//! let mut settings = Settings::default();
//! settings.size = Some("100x60".parse()?);
//!
//! let mut world = registry.create("life", settings)?;
//! world.advance(&500.into(), &Control::new())?;
//! println!("seed {} leaves {} cells", world.seed(), world.population());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod frame;
pub mod life;
mod registry;
mod settings;
mod world;

pub use error::{Error, Result};
pub use frame::Frame;
pub use registry::{Registry, WorldKind};
pub use settings::Settings;
pub use world::{Fact, Figure, Snapshot, World};
