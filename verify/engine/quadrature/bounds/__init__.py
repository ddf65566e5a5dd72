"""Rules with proven errors, and bounds on tails and singular ends."""
