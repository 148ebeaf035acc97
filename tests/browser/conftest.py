"""A headless Chromium, with the workbench from a server on a free port, or from its single file while offline.

SCREENSHOTS=FOLDER keeps a picture of each test's end.
"""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support import expected_conditions
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

PROGRAM = os.environ.get("PUZZLEMIP", str(Path(__file__).parents[2] / "target/release/puzzlemip"))
FILE = (Path(__file__).parents[2] / "dist/puzzlemip.html").as_uri()
SCREENS = {"laptop": (1280, 800, "light"), "phone": (390, 800, "dark"), "file": (1366, 768, "dark")}


class Page:
    def __init__(self, driver, address, downloads):
        self.driver, self.address, self.downloads = driver, address, downloads
        self.may_log = False
        self.is_a_file = address == FILE

    def open(self, fragment=""):
        self.driver.get(self.address + fragment)

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def until(self, condition):
        wait = WebDriverWait(self.driver, 30, 0.05, [StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def expect(self, selector, words):
        self.until(lambda: words in self.find(selector).text)

    def click(self, *selectors):
        for selector in selectors:
            self.until(lambda selector=selector: self.find(selector).click() or True)

    def choose(self, selector, text):
        self.until(lambda: Select(self.find(selector)).select_by_visible_text(text) or True)

    def chosen(self, selector):
        return self.run("return document.querySelector(arguments[0]).selectedOptions[0]?.text", selector)

    def value(self, selector):
        return self.find(selector).get_property("value")

    def write(self, selector, text):
        """Replaces a field's text at once, as pasting does."""
        self.run("arguments[0].focus(); arguments[0].select()", self.find(selector))
        self.driver.execute_cdp_cmd("Input.insertText", {"text": text})

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def accept(self, text=None):
        dialog = self.until(lambda: expected_conditions.alert_is_present()(self.driver))
        if text is not None:
            dialog.send_keys(text)
        dialog.accept()

    def downloaded(self, name):
        self.until((self.downloads / name).exists)
        return (self.downloads / name).read_bytes()

    def block(self, *patterns):
        """Makes the page's requests to these paths fail."""
        if self.is_a_file:
            pytest.skip("the file makes no requests")
        self.may_log = True
        self.driver.execute_cdp_cmd("Network.setBlockedURLs", {"urls": list(patterns)})

    def is_whole(self, selector):
        """Whether nothing of the element is scrolled out of its sight."""
        script = "const [it] = arguments; return it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight"
        return self.run(script, self.find(selector))

    def smallest_label(self, selector):
        """The size on the screen of a picture's smallest text."""
        script = """return Math.min(...[...document.querySelectorAll(arguments[0] + ' text')].map(
            (text) => text.getAttribute('font-size') * text.getScreenCTM().a))"""
        return self.run(script, selector)


@pytest.fixture(scope="session")
def program():
    return PROGRAM


@pytest.fixture(scope="session")
def address():
    with subprocess.Popen([PROGRAM, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        yield next(word for word in server.stdout.readline().split() if word.startswith("http://"))
        server.terminate()


@pytest.fixture(scope="session")
def driver():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync", "disable-dev-shm-usage"]:
        options.add_argument(f"--{flag}")
    options.add_argument("--disable-background-networking")
    options.add_argument("--disable-component-update")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as chrome:
        yield chrome


@pytest.fixture(params=SCREENS)
def page(request, driver, address, tmp_path):
    width, height, scheme = SCREENS[request.param]
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    downloads = tmp_path / "downloads"
    is_a_file = request.param == "file"
    driver.get("about:blank")
    for command, arguments in {
        "Emulation.setDeviceMetricsOverride": metrics,
        "Emulation.setEmulatedMedia": {"features": [{"name": "prefers-color-scheme", "value": scheme}]},
        "Storage.clearDataForOrigin": {
            "origin": "file://" if is_a_file else address.rstrip("/"),
            "storageTypes": "all",
        },
        "Browser.setDownloadBehavior": {"behavior": "allow", "downloadPath": str(downloads)},
        "Network.enable": {},
        "Network.setBlockedURLs": {"urls": []},
        "Network.emulateNetworkConditions": {
            "offline": is_a_file,
            "latency": 0,
            "downloadThroughput": -1,
            "uploadThroughput": -1,
        },
        "Emulation.setTouchEmulationEnabled": {"enabled": False},
    }.items():
        driver.execute_cdp_cmd(command, arguments)
    page = Page(driver, FILE if is_a_file else address, downloads)
    yield page
    if folder := os.environ.get("SCREENSHOTS"):
        driver.save_screenshot(f"{folder}/{request.node.originalname}-{request.param}.png")
    assert driver.get_log("browser") == [] or page.may_log
    assert driver.execute_script("return document.documentElement.scrollWidth") <= width


@pytest.fixture
def bench(page):
    """The Models screen, once it is ready."""
    page.open()
    page.expect("#answer", "Press Solve")
    return page
