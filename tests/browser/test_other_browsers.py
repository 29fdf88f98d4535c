"""One exercise in Firefox and in WebKit, driven by Selenium."""

import os
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.servers import program, running
from tests.site.built import CHAPTERS, require_site


@contextmanager
def firefox(origin):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("--headless")
    # What Firefox fetches for itself goes to our server, which has none of it.
    options.set_preference("network.proxy.type", 1)
    options.set_preference("network.proxy.failover_direct", False)
    options.set_preference("network.proxy.allow_bypass", False)
    for scheme in "http", "ssl":
        setting = f"network.proxy.{scheme}"
        options.set_preference(setting, "127.0.0.1")
        options.set_preference(f"{setting}_port", urlsplit(origin).port)
    for service in "captive-portal-service", "connectivity-service":
        options.set_preference(f"network.{service}.enabled", False)
    options.set_preference("network.trr.mode", 5)
    service = webdriver.FirefoxService(program("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def webkit(_):
    path = program("WebKitWebDriver")
    screen = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with running(*screen, stdout=subprocess.PIPE, encoding="utf-8") as xvfb:
        variables = os.environ | {
            "DISPLAY": f":{xvfb.stdout.readline().strip()}",
            # Without a graphics card, compositing only costs time.
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        }
        service = webdriver.WebKitGTKService(path, env=variables)
        options = webdriver.WebKitGTKOptions()
        with webdriver.WebKitGTK(options, service) as driver:
            yield driver


# Selenium's WebKit driver makes a call that Selenium has deprecated.
@pytest.mark.filterwarnings("ignore:setting remote_server_addr")
@pytest.mark.parametrize("start", [firefox, webkit])
def test_an_exercise_runs(start, origin, monkeypatch):
    require_site()
    # Selenium must neither download a driver nor report its use.
    monkeypatch.setenv("SE_OFFLINE", "true")
    monkeypatch.setenv("SE_AVOID_STATS", "true")
    with start(origin) as driver:
        driver.get(f"{origin}/{CHAPTERS[0]}.html")

        def part(selector):
            return driver.find_element(By.CSS_SELECTOR, selector)

        def state():
            return part(".python-status").get_attribute("data-state")

        driver.execute_script("arguments[0].click()", part(".check"))
        WebDriverWait(driver, 120).until(
            lambda _: state() in ("done", "failed")
        )
        assert state() == "done", part(".python-status").text
        assert part(".verdict").get_attribute("data-status") == "not attempted"
        assert part("mjx-container").size["width"] > 0
