//! The command line, used as a person would use it.

mod bad_input;
mod batch;
mod close_calls;
mod commands;
mod escapes;
mod folder;
mod install;
mod manual;
mod old_outputs;
mod released;
mod secrets;
mod shipped;
mod slips_of_scale;
mod tables;
mod typing;
