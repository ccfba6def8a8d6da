import pytest

from hashman._project.invocation import Flags


def test_replace_keeps_the_other_fields():
    assert Flags(hashes="h").replace(directory="x") == Flags(hashes="h", directory="x")


def test_replacing_an_unknown_field_is_an_error():
    with pytest.raises(TypeError, match="directry"):
        Flags().replace(directry="x")
