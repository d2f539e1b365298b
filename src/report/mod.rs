//! Results as files and as terminal text.
