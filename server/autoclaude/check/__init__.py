"""What cargo says of the port: verdicts for the ledger, and repairs that make a conversion compile."""
