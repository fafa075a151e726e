"""From names, SPECs and files to plugins that are ready to use."""
