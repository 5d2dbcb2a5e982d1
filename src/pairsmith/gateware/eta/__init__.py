"""What only the ηT cores and the multipliers of their fields use."""
