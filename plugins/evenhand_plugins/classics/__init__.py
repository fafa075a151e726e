"""Three small games with known answers. Each is one file, and a whole plugin."""
