"""Solves models in the workbench's single file, in a headless Chromium."""

import os
import re
import shutil
import time

from measure import HERE, Result
from selenium import webdriver

SOLVE = """const [text, data, done] = arguments, find = (selector) => document.querySelector(selector);
    const write = (field, value) => Object.assign(field, {value}).dispatchEvent(new Event('input'));
    write(find('#text'), text);
    if (!find('.file')) find('#paste').click();
    write(find('.file textarea'), data);
    const started = performance.now();
    find('#solve').click();
    new MutationObserver(() => done([performance.now() - started, find('#answer .answer').textContent]))
        .observe(find('#answer'), {childList: true})"""


def opened() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    for flag in ["headless", "disable-background-networking", *(["no-sandbox"] if os.geteuid() == 0 else [])]:
        options.add_argument(f"--{flag}")
    chrome = webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))
    chrome.set_script_timeout(70)
    chrome.get((HERE.parent / "dist/puzzlemip.html").as_uri())
    while chrome.find_elements("id", "loading"):
        time.sleep(0.1)
    return chrome


def solve(chrome: webdriver.Chrome, text: str, data: str) -> Result:
    """From the click to the answer."""
    milliseconds, headline = chrome.execute_async_script(SOLVE, text, data)
    optimum = re.match(r"Optimal: (?:\w+ = |a cost of )?(-?[\d.]+)", headline)
    return Result(milliseconds / 1000, 0, headline.startswith("Optimal"), float(optimum[1]) if optimum else None)
