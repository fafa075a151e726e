import numpy as np

from evenhand import Cell, Space
from evenhand.stats.surrogate import Surrogate


def test_it_finds_which_row_matters_through_heavy_noise():
    cells = [Cell(f"card {n}", column, 1, 6, 1) for n in range(10) for column in ("cost", "power")]
    cells.append(Cell("board", "side", 0, 2, 1, categorical=True))
    space, rng = Space(cells), np.random.default_rng(1)

    def truth(values):
        own = np.minimum(values[:, 1], 3) - 0.5 * values[:, 0]
        return np.column_stack([own, 2.0 * (values[:, -1] == 1), np.ones(len(values))])

    seen, unseen = (space.draw(rng, 400, space.low) for _ in range(2))
    model = Surrogate(space, space.low)
    batches = (seen[:, 2] + rng.normal(size=400) > 3.5).astype(int)  # confounded with one cell
    noise = (rng.normal(size=(400, 3)) + 3 * batches[:, None]) * [1, 1, 0]
    model.fit(seen, truth(seen) + noise, np.ones(400), batches)
    errors = (model.predict(unseen).mean(axis=0) - truth(unseen)).std(axis=0)
    assert errors.max() < 0.3 and errors[2] == 0
