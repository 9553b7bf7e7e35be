"""Triangle meshes: their storage, their tree and their form."""
