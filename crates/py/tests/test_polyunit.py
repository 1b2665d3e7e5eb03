import numpy
import pytest

import rutile

PRODUCT = """
input p0, a
input p1, b
ntt p0
ntt p1
mul p2, p0, p1
intt p2
output p2
"""


@pytest.mark.parametrize("butterflies", [2, 4])
def test_a_product_equals_numpys(butterflies):
    random = numpy.random.default_rng(0)
    a, b = random.integers(0, 8380417, 256), random.integers(-4, 5, 256)
    run = rutile.run_polyunit(PRODUCT, a=a, b=b, defines={"BUTTERFLIES": butterflies})
    full = numpy.append(numpy.convolve(a, b), 0)
    assert not ((full[:256] - full[256:] - run.outputs["p2"]) % run.modulus).any()
    assert run.modulus == 8380417
    assert 3 * 1024 // butterflies < run.cycles < 4 * 1024 // butterflies


@pytest.mark.parametrize(
    ("program", "inputs", "cause"),
    [
        (PRODUCT, {"a": range(256)}, "`b` is missing"),
        (PRODUCT, {"a": range(256), "b": range(255)}, "255 coefficients"),
        (PRODUCT, {"c": range(256)}, "no input `c`"),
        ("\nntt p0", {}, "line 2"),
    ],
)
def test_unusable_input_names_its_cause(program, inputs, cause):
    with pytest.raises(rutile.InputError, match=cause):
        rutile.run_polyunit(program, **inputs)
