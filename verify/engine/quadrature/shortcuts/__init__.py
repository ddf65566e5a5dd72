"""Structure that turns an integral into easier ones."""
