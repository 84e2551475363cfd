//! Everything that warplife can run, behind one trait: [`World`].
//!
//! ```
//! use warplife_engine::{Control, Size};
//! use warplife_worlds::{Registry, Settings, life};
//!
//! let registry = Registry::new([life::KIND]);
//! let mut settings = Settings::default();
//! settings.topology = Some(Size::new(100, 60)?.into());
//!
//! let mut world = registry.create("life", settings)?;
//! world.advance(&500.into(), &Control::new())?;
//! println!("seed {} leaves {} cells", world.seed(), world.population());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod frame;
pub mod life;
mod picture;
mod registry;
mod settings;
mod world;

pub use error::{Error, Result};
pub use frame::Frame;
pub use picture::write_png;
pub use registry::{Registry, WorldKind};
pub use settings::Settings;
pub use world::{Fact, Figure, Snapshot, World};
