//! The documents in fixtures/cases, each against its answer.
