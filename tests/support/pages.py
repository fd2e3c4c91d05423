"""A running `assay serve`, and headless Chromium to look at it."""

import http.client
import os
import shutil
import subprocess
from urllib.parse import parse_qs, urlencode, urlsplit

from selenium import webdriver


class Pages:
    """`assay serve` on a free port of the loopback interface."""

    def __init__(self, spool, *options, **environment):
        self.process = spool.popen(
            "serve",
            "--port",
            0,
            *options,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | environment,
        )
        self.address = self.process.stdout.readline().strip()
        parts = urlsplit(self.address)
        self.port, self.origin = parts.port, f"http://{parts.netloc}"
        self.token = parse_qs(parts.query)["token"][0]

    def fetch(self, path, form=None, method=None, token=True, **headers):
        """One request, with no redirect followed. The response has its body as `body` and `text`."""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if token:
            headers.setdefault("Authorization", f"Bearer {self.token}")
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        body = urlencode(form) if isinstance(form, dict) else form
        connection.request(method or ("GET" if form is None else "POST"), path, body, headers)
        response = connection.getresponse()
        response.body = response.read()
        response.text = response.body.decode(errors="replace")
        connection.close()
        return response

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.stdout.close()
        assert self.process.wait(60) == 0


def new_browser():
    """Debian's Chromium, which can reach nothing but the loopback address."""
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert chromium and driver, "these tests need Debian's chromium and chromium-driver"
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for argument in (
        "--headless=new",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--window-size=1280,900",
        # Chromium's process sandbox refuses to start as root. The web's rules for frames hold without it.
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    ):
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def prefer_scheme(browser, scheme):
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
