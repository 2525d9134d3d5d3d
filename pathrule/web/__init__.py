"""The local page of `pathrule ui`: server-rendered views of the operations."""
