"""The range of integration, cut into cells on which the integrand is analytic."""
