"""Image files, textures, and resampling them onto the world's pixels."""
