"""Finding proofs. Every result comes from the kernel's rules, so a fault here can only make a proof fail."""
