"""Wi-Fi logs: cleaning, closeness by MA-STS, and relationship types."""
