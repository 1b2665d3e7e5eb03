import doctest
import re
from pathlib import Path

import rutile


def test_the_manuals_listings_run():
    page = (Path(__file__).parents[3] / "docs/guide/python.md").read_text()
    listings = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert listings
    exec("\n".join(listings), {})


def test_the_modules_own_example():
    assert doctest.testmod(rutile) == (0, 5)
