"""Anthony and Ratsaby, Classification based on prototypes with spheres of influence."""
