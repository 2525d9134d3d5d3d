"""The text of the companions: records in clients' own instruction formats. Nothing here touches the disk."""
