//! The skill over HTTP and MCP.
