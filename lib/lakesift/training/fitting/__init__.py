"""Makes a bundle from labelled documents: `lakesift train`."""
