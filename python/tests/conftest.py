import pytest


@pytest.fixture(autouse=True, scope="session")
def table_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FEWEST_CACHE_DIR", str(tmp_path_factory.mktemp("tables")))
        yield
