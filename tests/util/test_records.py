import pytest

from hashman._project.invocation import Flags
from hashman._sources.base import Entry


@pytest.mark.parametrize(
    ("make", "field"),
    [
        (lambda: Flags(directry="x"), "directry"),
        (lambda: Flags().replace(directry="x"), "directry"),
        (lambda: Entry(kind="file"), "blob_id"),
    ],
)
def test_a_field_that_is_unknown_or_missing_is_an_error(make, field):
    with pytest.raises(TypeError, match=field):
        make()
