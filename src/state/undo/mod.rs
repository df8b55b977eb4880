//! The undo store: copies of work that a call or a turn was about to destroy, and the way back.
//!
//! Content is stored once, by its hash, and a save is a small file that names it. Each is written whole and then renamed
//! into place, content first, so neither a kill nor a parallel hook can leave a save that cannot be restored.

mod capture;
mod checkpoint;
mod disk;
pub mod restore;
mod save;
pub mod session;
mod store;
mod tidy;
pub mod turn;
mod worth;

pub use capture::{MAX_SAVE_BYTES, MAX_SAVE_FILES};
pub use save::{Node, Part, Save};
pub use store::{FOLDER, Prepared, Store};
pub use tidy::{KEPT_DAYS, MAX_STORE_BYTES};
pub use worth::Worth;
