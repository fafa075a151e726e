"""What plugins are written against: games, bots, designs, objectives, optimisers and studies."""
