//! The list of trace formats.

use std::path::Path;

use super::input::{Compression, Input, has_extension};
use super::{Reader, TraceConfig};
use crate::error::{Error, Result};

/// What a format's file declares about it.
pub(super) struct Declaration {
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// Whether a line of text is surely of this format.
    pub recognizes: fn(&[u8]) -> bool,
    /// Whether a request with size 0 has a size that the format cannot show.
    pub hides_some_sizes: bool,
    pub open: fn(&TraceConfig, Input) -> Result<Box<dyn Reader>>,
}

macro_rules! formats {
    ($($variant:ident in $module:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Format {
            $($variant,)*
        }

        impl Format {
            pub const NAMES: &[&str] = &[$(super::$module::FORMAT.name,)*];
            pub(super) const ALL: &[Self] = &[$(Self::$variant,)*];

            pub(super) fn declaration(self) -> &'static Declaration {
                match self {
                    $(Self::$variant => &super::$module::FORMAT,)*
                }
            }
        }
    };
}

formats! {
    Csv in csv,
    Keys in keys,
    OracleGeneral in oracle_general,
    RedisMonitor in redis_monitor,
    AccessLog in access_log,
}

impl Format {
    pub fn named(name: &str) -> Option<Self> {
        Self::find(|format| format.name == name)
    }

    pub fn name(self) -> &'static str {
        self.declaration().name
    }

    /// The format that the file's extension stands for, looking past `.gz` and `.zst`.
    pub fn of_path(path: &Path) -> Option<Self> {
        let path =
            if Compression::of(path).is_some() { Path::new(path.file_stem()?) } else { path };
        Self::find(|format| format.extensions.iter().any(|known| has_extension(path, known)))
    }

    /// Refuses a file whose first lines, in `head`, are plainly of another format.
    pub(super) fn refuse_others(self, head: &[u8]) -> Result<()> {
        const LINES_TRIED: usize = 3;
        let lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        let mut lines = lines.filter(|line| !line.is_empty()).take(LINES_TRIED);
        match lines.find_map(|line| Self::find(|format| (format.recognizes)(line))) {
            Some(other) if other != self => {
                let (this, other) = (self.name(), other.name());
                Err(Error::new(format!("this is read as `{this}`, but looks like `{other}`"))
                    .help(format!("set format = \"{other}\", or \"{this}\" if that is meant")))
            }
            _ => Ok(()),
        }
    }

    pub fn hides_some_sizes(self) -> bool {
        self.declaration().hides_some_sizes
    }

    fn find(test: impl Fn(&Declaration) -> bool) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| test(format.declaration()))
    }
}
