"""An integrand as inert nodes, and its values at points, on intervals and on complex boxes."""
