"""The reports of match-3. They load Altair, so a study imports them only to write its page."""
