//! File structure, filters, encryption and repair.
