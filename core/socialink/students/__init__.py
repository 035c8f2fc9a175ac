"""Who has company and who seems alone, what changed, and how classes hold together."""
