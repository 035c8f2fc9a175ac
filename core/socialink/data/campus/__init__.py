"""A seeded, simulated campus whose true friendships are known."""
