"""Skills as data: files, names, frontmatter, manifests and archives."""
