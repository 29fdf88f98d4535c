import pytest

from linmod import own_data


@pytest.fixture
def save(tmp_path):
    def save(content, name="数据.csv"):
        file = tmp_path / name
        file.write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return file

    return save


@pytest.fixture
def read(save):
    def read(content, label="品种", **options):
        return own_data.prepare(save(content), label, **options)

    return read
