"""Games whose rules run elsewhere: in an engine of their own, in OpenSpiel or in PettingZoo."""
