"""Finding people's shots and photos, and the pairs of people who may be one."""
