import random

from evenhand import Picture


def test_a_paragraph_loses_no_letter_and_tells_its_height():
    rng = random.Random(1)
    for _ in range(200):
        words = [
            "".join(rng.choices("aWi漢é-", k=rng.randint(1, 30))) for _ in range(rng.randint(0, 6))
        ]
        picture = Picture()
        bottom = picture.paragraph(0, 10, " ".join(words), rng.randint(150, 400), 20)
        assert "".join(line.inside for line in picture.shapes).replace(" ", "") == "".join(words)
        for line in picture.shapes:
            assert 15 <= line.attributes["font_size"] <= 20 and 10 < line.attributes["y"] < bottom
