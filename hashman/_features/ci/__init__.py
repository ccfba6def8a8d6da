"""`ci`: the gate, on any CI service."""
