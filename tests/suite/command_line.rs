//! The extract command.
