"""Debian's Chromium on the page of `gridbench view` and `gridbench report`."""

import contextlib
import os
import subprocess
import sys

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.ui import Select, WebDriverWait

ENVIRONMENT = os.environ | {"PYTHON": sys.executable}
IS_SETTLED = """
return document.body.dataset.level
    && !document.querySelector('.waiting') && !document.querySelector('.chart:not([role])')
"""


@contextlib.contextmanager
def served(folder, *arguments):
    """The server's process, with its `address`."""
    command = [os.environ["GRIDBENCH"], "view", "--no-browser", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True,
                          env=ENVIRONMENT) as server:
        try:
            server.address = server.stdout.readline().strip()
            yield server
        finally:
            server.terminate()


class Page:
    def __init__(self):
        options = webdriver.ChromeOptions()
        # Its sandbox cannot start as root, which CI jobs are. It needs no network.
        for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--disable-gpu",
                     "--disable-background-networking", "--no-proxy-server",
                     "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.driver = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
        self.run = self.driver.execute_script
        self.resize(1440, 900)

    def command(self, name, **arguments):
        return self.driver.execute_cdp_cmd(name, arguments)

    def resize(self, width, height, scale=1):
        self.command("Emulation.setDeviceMetricsOverride", width=width, height=height,
                     deviceScaleFactor=scale, mobile=False)

    def theme(self, name):
        self.command("Emulation.setEmulatedMedia",
                     features=[{"name": "prefers-color-scheme", "value": name}])

    def until(self, script):
        WebDriverWait(self.driver, 30, poll_frequency=0.02).until(lambda _: self.run(script))

    def frame(self):
        self.driver.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def settle(self):
        self.frame()
        self.until(IS_SETTLED)
        self.frame()

    def open(self, address):
        self.driver.get("about:blank")
        self.driver.get(address)
        self.settle()

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])]"
                        ".filter(each => !each.hidden).map(each => each.textContent)", selector)

    def rows(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0] + ' tbody tr')]"
                        ".map(row => [...row.cells].map(cell => cell.textContent))", selector)

    def click(self, selector, text=None):
        place = 0 if text is None else self.texts(selector).index(text)
        self.driver.find_elements("css selector", selector)[place].click()
        self.settle()

    def choose(self, title, text):
        Select(self.find(f"[id='{title}']")).select_by_visible_text(text)
        self.settle()

    def mouse(self, kind, x, y, **more):
        self.command("Input.dispatchMouseEvent", type=kind, x=x, y=y, **more)

    def drag(self, start, end):
        self.mouse("mouseMoved", *start)
        self.mouse("mousePressed", *start, button="left", clickCount=1)
        self.mouse("mouseMoved", *end, button="left")
        self.mouse("mouseReleased", *end, button="left", clickCount=1)
        self.settle()

    def errors(self):
        return [entry["message"] for entry in self.driver.get_log("browser")]
