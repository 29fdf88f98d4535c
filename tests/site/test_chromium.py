import pytest

from book.site import chromium


@pytest.fixture
def chrome(tmp_path, monkeypatch):
    """A browser where Windows would have it, and no other."""
    program = tmp_path / "My Apps/Google/Chrome/Application/chrome.exe"
    program.parent.mkdir(parents=True)
    program.touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("ProgramFiles", str(tmp_path / "My Apps"))
    monkeypatch.delenv("LINMOD_BROWSER", raising=False)
    windows = [place for place in chromium.PLACES if "$" in place]
    monkeypatch.setattr(chromium, "PLACES", windows)
    return program


def test_a_browser_is_found_where_its_installer_puts_it(chrome):
    assert chrome.samefile(chromium.find())


def test_a_chosen_browser_is_the_only_one_tried(chrome, monkeypatch):
    chosen = chrome.with_name("other.exe")
    monkeypatch.setenv("LINMOD_BROWSER", str(chosen))
    assert chromium.find() is None
    chosen.touch(0o755)
    assert chosen.samefile(chromium.find())
