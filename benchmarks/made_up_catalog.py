"""A seeded catalog: words from a Zipf vocabulary, variants, and twelve specs as raw text."""

import csv
import random
from itertools import accumulate

THINGS = "laptop phone tablet monitor headphones speaker camera router keyboard drive charger watch".split()  # noqa: SIM905
QUALITIES = "wireless portable gaming compact rugged slim smart pro mini ultra classic silent".split()  # noqa: SIM905
COLORS = ("Black", "White", "Silver", "Blue", "Red", "Green")
HEADER = (
    "id,parent_id,name,brand,category,description,price,stock,gtin,color,weight,dimensions,battery capacity,"
    "battery life,storage,ram,screen size,resolution,power,warranty,rating"
)


def words(count=50_000):
    rng = random.Random(0)
    syllables = [consonant + vowel for consonant in "bcdfghklmnprstvz" for vowel in "aeiou"]
    return list(dict.fromkeys("".join(rng.choices(syllables, k=rng.randint(2, 4))) for _ in range(count)))


def write(path, products):
    """One product in ten has two to four variants. Returns the number of rows."""
    rng, vocabulary, rows = random.Random(products), words(), 0
    zipf = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER.split(","))
        for number in range(products):
            brand, thing = vocabulary[1000 + int(rng.paretovariate(0.6)) % 2000].title(), rng.choice(THINGS)
            series, *prose = rng.choices(vocabulary, cum_weights=zipf, k=41)
            code = f"{rng.choice('ABKXZ')}{rng.choice('DHMW')}-{rng.randint(100, 9999)}"
            code += rng.choice(("", "S", "XM5"))
            name = f"{brand} {series.title()} {code} {' '.join(rng.sample(QUALITIES, 2))} {thing}"
            description = f"<p>{' '.join(prose[:25])}.</p><ul><li>{' '.join(prose[25:])}</li></ul>"
            colors, shared = rng.sample(COLORS, rng.randint(2, 4) if number % 10 == 0 else 1), specs(rng)
            for place, color in enumerate(colors):
                ids = (f"P{number}-{place}", f"P{number}") if colors[1:] else (f"P{number}", "")
                terms = (
                    f"${rng.uniform(10, 2000):,.2f}",
                    rng.choice((0, 3, 12, 40)),
                    rng.randrange(10**12, 10**13),
                )
                writer.writerow(
                    [*ids, name, brand, f"Electronics > {thing}s", description, *terms, color, *shared]
                )
                rows += 1
    return rows


def specs(rng):
    return (
        rng.choice(
            (f"{rng.randint(100, 999)} g", f"{rng.uniform(1, 5):.2f} kg", f"{rng.uniform(1, 9):.1f} lbs")
        ),
        f"{rng.randint(50, 400)} x {rng.randint(50, 300)} x {rng.uniform(5, 30):.1f} mm",
        f"{rng.randrange(1000, 9000, 50):,} mAh",
        f"up to {rng.randint(4, 40)} hours",
        rng.choice(("128GB SSD", "256 GB", "512GB SSD", "1TB", "256GB SSD + 1TB HDD")),
        f"{rng.choice((4, 8, 16, 32))} GB",
        f'{rng.choice((6.1, 6.7, 11, 13.3, 14, 15.6, 27))}"',
        rng.choice(("1920 x 1080", "2560x1440", "4K", "Full HD")),
        f"{rng.randint(5, 240)} W",
        rng.choice(("1 year", "24 months", "2 years", "90 days")),
        f"{rng.uniform(2.5, 5):.1f}/5",
    )
